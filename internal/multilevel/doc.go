// Package multilevel finds the stationary vector of an irreducible Markov
// chain, with a small relative error in every entry.
package multilevel
