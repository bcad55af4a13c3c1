package multilevel

import (
	"os"
	"strconv"
)

func tune(name string, v float64) float64 {
	if f, err := strconv.ParseFloat(os.Getenv("ML_"+name), 64); err == nil {
		return f
	}
	return v
}

var (
	over    = tune("OVER", 1)
	clip    = tune("CLIP", 3)
	debug   = tune("DEBUG", 0)
	depth   = int(tune("DEPTH", 6))
	visits  = int(tune("VISITS", 2))
	ratio   = tune("RATIO", 3)
	pre     = int(tune("PRE", 1))
	post    = int(tune("POST", 1))
	cpre    = int(tune("CPRE", 1))
	cpost   = int(tune("CPOST", 1))
	direct  = tune("DIRECT", 150)
	cdirect = tune("CDIRECT", 10)
	nonlin  = tune("NONLIN", 1e9)
)
