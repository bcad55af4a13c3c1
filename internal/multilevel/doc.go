// Package multilevel finds the stationary vector of an irreducible Markov
// chain, with a small relative error in every entry.
//
// Trees that hang from the chain are solved in closed form.
// A chain that is small, or long and thin, is solved by elimination. One that
// mixes fast needs only Gauss–Seidel sweeps. For the rest, sweeps alternate with
// corrections from a hierarchy of smaller chains, whose vertices are groups of
// the chain above (Horton and Leutenegger 1994).
//
// Sweeps, coarse chains and elimination only add, multiply and divide positive
// numbers. So small entries and narrow bottlenecks lose no digits, and when a
// float64 is too short for the range, the same steps run on logarithms.
package multilevel
