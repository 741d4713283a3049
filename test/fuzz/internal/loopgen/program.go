// Package loopgen generates programs around loop nests, in C, C++, Fortran and Rust, with inputs on
// which they are defined.
//
// A program is a tree of loops, branches and assignments whose control and subscripts the package
// can evaluate. That gives the extents of each array and the storage that needs clearing, and shows
// which inputs to drop. So any tree is a safe program, and shrinking needs no care.
//
// The tree is the same for all languages. Each prints it in its own idioms, so results are comparable
// only between two builds of one source.
package loopgen

import (
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// Runtime holds the files runtime/fuzz.*, which programs include, and runtime/runtime.c, which runs them.
//
//go:embed runtime
var Runtime embed.FS

// A ctype is a type of numbers, named as in fuzz.h.
type ctype string

const complexType ctype = "c64"

func (t ctype) isReal() bool     { return t[0] == 'f' || t == complexType }
func (t ctype) isUnsigned() bool { return t[0] == 'u' }

func (t ctype) bytes() int {
	if t == complexType {
		return 16
	}
	bits, _ := strconv.Atoi(string(t[1:]))
	return bits / 8
}

// A Program is one kernel function with its helpers. Its trees are never changed, so programs may share them.
type Program struct {
	seed     uint64
	language toolchain.Language
	// bare says that the kernel is nothing but nests over C pointers, which need no declared extents.
	bare bool
	// compute is the type of all arithmetic on data. It is real or unsigned, so nothing overflows.
	compute   ctype
	variables []variable
	scalars   []scalar
	// arrays holds the kind of each array.
	arrays []int
	kinds  []kind
	body   []stmt
	// restrict promises that arguments do not overlap.
	restrict  bool
	sizeHome  home
	disguises [sizeCount]disguise
	// plan holds the moves that the kernel is annotated with.
	plan []string
	// fitted, if set, spares tracing the program again.
	fitted *fitted
}

// A variable is a size or a loop counter. The sizes come first.
type variable struct {
	typ     ctype
	liveOut bool
}

// The sizes. W and Z are the length and the number of rows, and are chosen to fit the subscripts.
// Q is small and positive: a step, the size of a tile, a number of rounds.
const (
	sizeN = iota
	sizeM
	sizeP
	sizeW
	sizeQ
	sizeZ
	sizeCount
)

// A disguise makes a size an expression of what the kernel is given.
type disguise int

const (
	undisguised disguise = iota
	complement           // complementOf - n
	quotient             // n / q
	shortened            // n - 2
)

const complementOf = 620

type scalar struct {
	liveOut bool
}

// position is the scalar that is an integer in every program, and is only assigned indexes.
const position = maxScalars

// A layout is how an array is declared and subscripted.
type layout int

const (
	// flat is a[i*row + j]. In a bare program, a subscript may run past the end of its row.
	flat layout = iota
	variableRows
	fixedRows
	// vector is flat, in a container that owns it. In Fortran it is allocatable or of assumed shape.
	vector
	// rowTable is a pointer or a container for each row.
	rowTable
	// matrix is a structure whose accessor checks both subscripts.
	matrix
)

const fixedRowLength = 72

// A home is where the kernel finds an array or a size.
type home int

const (
	argument home = iota
	// field is in a structure that is passed by reference.
	field
	// global is a global pointer or container.
	global
	// static is a global array of fixed extents.
	static
	heap
	stack
)

func (h home) isLocal() bool { return h == heap || h == stack }

// A kind is all that is declared of an array. Arrays of one kind have the same extents, so that one
// can stand in for another.
type kind struct {
	// members are the types in an element. More than one make a record, which has no padding.
	members []ctype
	rank    int
	layout  layout
	home    home
	// row, unless it is sizeW, is the extent of every dimension but the first, whether or not that fits.
	row int
	// snug takes the extents from the bounds of the loops where it can, as in a[i*m + j].
	snug bool
	// growable asks for a vector, where the language has one.
	growable bool
	// checked subscripts a C++ container by at.
	checked bool
	// below, if set, says that the elements are subscripts under that size.
	below *index
}

func (k kind) isRecord() bool { return len(k.members) > 1 }

func (k kind) elementBytes() (bytes int) {
	for _, t := range k.members {
		bytes += t.bytes()
	}
	return bytes
}

// elementName names the type of an element, in C's and Rust's terms.
func (k kind) elementName() string {
	if !k.isRecord() {
		return string(k.members[0])
	}
	var name strings.Builder
	name.WriteString("record")
	for _, t := range k.members {
		name.WriteString("_" + string(t))
	}
	return name.String()
}

func (p *Program) kind(array int) kind { return p.kinds[p.arrays[array]] }

// isOwned says whether the program allocates arrays of a kind, rather than the runtime.
func (p *Program) isOwned(k kind) bool {
	switch {
	case k.home == static || k.home.isLocal():
		return true
	case p.language == toolchain.Fortran:
		return k.layout == vector && k.home != argument
	}
	return p.language != toolchain.C && k.layout >= vector
}

// isChecked says whether a subscript out of bounds is an error that the program reports.
func (p *Program) isChecked(k kind) bool {
	return p.language == toolchain.Rust || k.layout == matrix || k.checked && k.layout >= vector
}

// isMeasured says whether a loop runs to the length of its row. Then a row may be shorter than the others.
func (p *Program) isMeasured(l loop) bool {
	if l.row == nil || !l.isPlain() {
		return false
	}
	k := p.kind(l.row.array)
	return k.layout == rowTable && p.isOwned(k) && k.row != sizeW && l.upper[0].equals(of(k.row))
}

// hasUnsignedIndex says whether some index would wrap if it were negative.
func (p *Program) hasUnsignedIndex() bool {
	return slices.ContainsFunc(p.variables, func(v variable) bool { return v.typ.isUnsigned() })
}
