// Package loopgen generates C programs that are loop nests, with inputs on which they are defined.
//
// A program is a tree of loops, branches and assignments whose control and subscripts the package
// can evaluate. That gives the exact bounds of each array for each input, and shows which inputs to
// drop. So any tree is a safe program, and shrinking needs no care.
package loopgen

import (
	"embed"
	"slices"
)

// Runtime holds runtime/fuzz.h, which programs include, and runtime/runtime.c, which runs them.
//
//go:embed runtime
var Runtime embed.FS

// A ctype is a C type, named as in fuzz.h.
type ctype string

func (t ctype) isReal() bool     { return t == "float" || t == "double" }
func (t ctype) isUnsigned() bool { return t[0] == 'u' }

func (t ctype) bytes() int {
	switch t {
	case "i8", "u8":
		return 1
	case "i16", "u16":
		return 2
	case "i32", "u32", "float":
		return 4
	}
	return 8
}

// A Program is one kernel function. Its trees are never changed, so programs may share them.
type Program struct {
	seed uint64
	// compute is the type of all arithmetic on data. It is real or unsigned, so nothing overflows.
	compute   ctype
	variables []variable
	scalars   []scalar
	arrays    []array
	body      []stmt
	// restrict promises that arrays do not overlap.
	restrict bool
	// sizesInMemory makes every use of a size a load.
	sizesInMemory bool
}

// A variable is a size or a loop counter. The sizes come first.
type variable struct {
	typ     ctype
	liveOut bool
}

// The sizes. The last is a row length that is chosen to fit the subscripts.
const (
	sizeN = iota
	sizeM
	sizeP
	sizeW
	sizeCount
)

type scalar struct {
	liveOut bool
}

// A layout is how an array is declared and subscripted.
type layout int

const (
	// flat is a[i*row + j]. A subscript may run past the end of its row.
	flat layout = iota
	variableRows
	fixedRows
)

const fixedRowLength = 72

type array struct {
	element ctype
	rank    int
	layout  layout
	// row is the size that is the extent of every dimension but the first, unless rows are fixed.
	row int
}

// An index is a sum of terms and an offset; with a divisor, its quotient or remainder.
type index struct {
	terms     []term
	offset    int
	divisor   int
	remainder bool
	// most, if set, clamps the result to the range from 0 to that.
	most *index
}

type term struct{ factor, variable int }

func constant(c int) index  { return index{offset: c} }
func of(variable int) index { return index{terms: []term{{1, variable}}} }

func (x index) plus(c int) index {
	x.offset += c
	return x
}

func (x index) plusTimes(factor, variable int) index {
	x.terms = append(slices.Clone(x.terms), term{factor, variable})
	return x
}

// A value is an expression of the compute type. One of its fields is set, or form and operands.
type value struct {
	element *element
	scalar  *int
	index   *index
	// form is C with $1, $2 and so on for the operands, and computeCast for a cast to the compute type.
	form     string
	operands []value
}

type element struct {
	array      int
	subscripts []index
	// scatter, if set, adds its two low bits to the last subscript.
	scatter *value
}

const (
	scatterMask = 3
	computeCast = "(T)"
)

func apply(form string, operands ...value) value { return value{form: form, operands: operands} }

// A stmt is a loop, a branch or an assignment.
type stmt interface{ isStmt() }

// A loop runs its counter over [max of lower, min of upper).
type loop struct {
	counter      int
	lower, upper []index
	step         int
	downward     bool
	// inclusive writes the test of an upward loop with <=.
	inclusive bool
	body      []stmt
	// swapped are arrays of one type, each of which takes the place of the one before after every iteration.
	swapped []int
}

// A branch compares two indexes or two values.
type branch struct {
	relation    string
	left, right value
	then, other []stmt
}

type assignment struct {
	target, source value
}

func (loop) isStmt()       {}
func (branch) isStmt()     {}
func (assignment) isStmt() {}

func (b branch) isAffine() bool { return b.left.index != nil && b.right.index != nil }

// depth returns how deeply loops nest.
func depth(body []stmt) int {
	deepest := 0
	for _, s := range body {
		switch s := s.(type) {
		case loop:
			deepest = max(deepest, 1+depth(s.body))
		case branch:
			deepest = max(deepest, depth(s.then), depth(s.other))
		}
	}
	return deepest
}

// hasUnsignedIndex says whether some index would wrap if it were negative.
func (p *Program) hasUnsignedIndex() bool {
	return slices.ContainsFunc(p.variables, func(v variable) bool { return v.typ.isUnsigned() })
}
