package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"log"
	"strings"
)

// A kernel named f becomes the assembly functions fAVX2 and fAVX512, and a
// method f of kernel.isa that calls one of them or the hand-written twin fGo.
type kernel struct {
	name      string
	signature string       // such as "func(x, y []float64) float64"
	body      func(a *asm) // runs once for each instruction set; the return is added
}

func (k kernel) nativeDispatch() string {
	var declarations, cases string
	for _, set := range instructionSets {
		declarations += fmt.Sprintf("\n//go:noescape\nfunc %s%s%s\n", k.name, set.suffix, k.parameters())
		cases += fmt.Sprintf("case %s:\n%s\n", strings.ToLower(set.suffix), k.call(set.suffix))
	}
	return fmt.Sprintf("%s\nfunc (set isa) %s%s {\nswitch set {\n%sdefault:\n%s\n}\n}\n",
		declarations, k.name, k.parameters(), cases, k.call("Go"))
}

func (k kernel) portableDispatch() string {
	return fmt.Sprintf("\nfunc (isa) %s%s {\n%s\n}\n", k.name, k.parameters(), k.call("Go"))
}

func (k kernel) parameters() string { return strings.TrimPrefix(k.signature, "func") }

// call returns the statement that passes the kernel's arguments on to a version of it.
func (k kernel) call(suffix string) string {
	expr, err := parser.ParseExpr(k.signature)
	function, ok := expr.(*ast.FuncType)
	if !ok {
		log.Fatalf("%s: bad signature %q: %v", k.name, k.signature, err)
	}
	var arguments []string
	for _, field := range function.Params.List {
		for _, name := range field.Names {
			arguments = append(arguments, name.Name)
		}
	}
	call := fmt.Sprintf("%s%s(%s)", k.name, suffix, strings.Join(arguments, ", "))
	if function.Results != nil {
		return "return " + call
	}
	return call
}
