package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// A family is a way to build a kernel.
type family int

const (
	// plain is the language's own LLVM compiler at -O3: clang, rustc or flang.
	plain family = iota
	polly
	gcc
	openBLAS
	// fastMath is clang or flang with leave to reorder arithmetic.
	fastMath
	// twin is the plain build of a program's twin.
	twin
	pollyGo
	// otherPollyGo is the program that -against names.
	otherPollyGo
)

// The compilers that the report refers to.
const (
	baselineName   = "clang"
	tunedPollyName = "polly-stripmine"
	openBLASName   = "openblas"
	twinName       = "twin"
	pollyGoName    = "polly-go"
	otherName      = "other-polly-go"
	threadedName   = "polly-go-threads"
)

// A compiler is one column of the tables.
type compiler struct {
	name     string
	family   family
	flags    []string
	threaded bool
}

func allCompilers() []compiler {
	standard := []string{"-mllvm", "-polly"}
	stripmine := slices.Concat(standard, []string{"-mllvm", "-polly-vectorizer=stripmine"})
	hoisting := slices.Concat(stripmine, []string{"-mllvm", "-polly-invariant-load-hoisting"})
	threads := slices.Concat(stripmine, []string{"-mllvm", "-polly-parallel"})
	return []compiler{
		{name: baselineName, family: plain},
		{name: "polly", family: polly, flags: standard},
		{name: tunedPollyName, family: polly, flags: stripmine},
		{name: "polly-early", family: polly, flags: slices.Concat(stripmine, []string{"-mllvm", "-polly-position=early"})},
		{name: "polly-hoisting", family: polly, flags: hoisting},
		{name: "gcc", family: gcc, flags: []string{"-floop-nest-optimize"}},
		{name: openBLASName, family: openBLAS, flags: []string{"-DOPENBLAS"}},
		{name: "fast-math", family: fastMath, flags: []string{"-ffast-math"}},
		{name: twinName, family: twin},
		{name: pollyGoName, family: pollyGo},
		{name: otherName, family: otherPollyGo},
		{name: "polly-threads", family: polly, flags: threads, threaded: true},
		{name: threadedName, family: pollyGo, flags: []string{"-parallel"}, threaded: true},
	}
}

// chooseCompilers returns the baseline and those in a comma-separated list; an empty list is all.
func chooseCompilers(list string, threads, other bool) ([]compiler, error) {
	all := slices.DeleteFunc(allCompilers(), func(c compiler) bool { return c.family == otherPollyGo && !other })
	if list == "" {
		return slices.DeleteFunc(all, func(c compiler) bool { return c.threaded && !threads }), nil
	}
	var known []string
	for _, c := range all {
		known = append(known, c.name)
	}
	wanted := append(strings.Split(list, ","), baselineName)
	if threads {
		wanted = append(wanted, threadedName)
	}
	if other {
		wanted = append(wanted, otherName)
	}
	for _, name := range wanted {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no compiler %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(all, func(c compiler) bool { return !slices.Contains(wanted, c.name) }), nil
}

func (c compiler) appliesTo(k kernel) bool {
	switch c.family {
	case polly:
		return k.forClang() || !k.isWhole()
	case gcc:
		return k.forClang() && !k.isWhole()
	case openBLAS:
		return k.hasOpenBLASTwin()
	case fastMath:
		return k.isWhole() && k.language() != toolchain.Rust
	case twin:
		return k.hasTwin()
	default:
		return true
	}
}

// keepsBits says whether results should equal the baseline's. GCC fuses other products than clang
// does, and OpenBLAS and -ffast-math sum in another order.
func (c compiler) keepsBits() bool {
	return c.family != gcc && c.family != openBLAS && c.family != fastMath
}
