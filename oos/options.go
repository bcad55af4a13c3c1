package oos

// Options adjusts an extension. A nil *Options or a zero field is the default.
type Options struct {
	// Workers is the number of goroutines for a batch. The default is
	// GOMAXPROCS. Results do not depend on it.
	Workers int
	// Progress, if set, is told how much of a batch is done.
	Progress func(stage string, fraction float64)
}

// orDefault returns a copy of the options that is safe to read.
func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}
