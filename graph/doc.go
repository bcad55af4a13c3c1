// Package graph holds the directed graphs that the rest of the module reads.
package graph
