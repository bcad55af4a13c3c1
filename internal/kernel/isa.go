package kernel

// An isa is an instruction set; each includes those before it. The generated
// files give it a method for every kernel.
type isa int

const (
	portable isa = iota
	avx2
	avx512
)

func (set isa) String() string {
	return [...]string{portable: "go", avx2: "avx2", avx512: "avx512"}[set]
}
