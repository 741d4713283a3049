package scop

import "github.com/polly-go/polly-go/ir"

// A Kind says what an array, or an access to it, stands for in the source.
type Kind string

// The kinds of array and access.
const (
	KindArray Kind = "array"
	// KindValue is an SSA value that one statement defines and others, or later code, use.
	KindValue Kind = "value"
	// KindPHI carries a PHI's incoming value from the predecessor to the PHI's statement.
	KindPHI Kind = "phi"
	// KindExitPHI is the same for a PHI of the region's exit block.
	KindExitPHI Kind = "exit-phi"
)

// A Class says where an array is stored.
type Class string

// The classes of storage.
const (
	// Original is the program's own memory.
	Original Class = "original"
	// Register is a scalar.
	Register Class = "register"
	// Stack is new storage of a small constant size.
	Stack Class = "stack"
	// Heap is new storage, allocated when the guard has passed.
	Heap Class = "heap"
)

// An Array is a set of memory cells. Where the guard passes, a cell that is written has one name:
// it overlaps no other element of this array or of another one.
type Array struct {
	// Name is its isl name; Label is what the user calls it.
	Name, Label string
	Kind        Kind
	Class       Class
	Elem        *ir.Type

	// Base, Offset and Strides place an Original array: the element [x0, x1, …] lies at
	// Base + Offset + x0·Strides[0] + x1·Strides[1] + … bytes. Base is an invariant pointer, and a
	// nil Offset is zero. Subscripts may be negative. Strides run from outermost to innermost.
	Base    ir.Value
	Offset  *Expr
	Strides []*Expr
	// Rows, an OpRows, is set for a matrix such as a double**. Its first subscript then steps through
	// that table by Strides[0], and Offset and the other subscripts count from the pointer found there.
	Rows *Expr

	// Sizes are the extents of a Stack or Heap array, which is dense and row-major with subscripts
	// from 0. An extent under 1 counts as 1.
	Sizes []*Expr
	// Private is for new storage and scalars: each iteration of the first Private loops of the
	// schedule has its own copy, so no value passes from one to the next. That gives every thread
	// and every lane its own copy too.
	Private int

	// Value is the instruction of the working copy that a scalar stands for.
	Value *ir.Instr
	// LiveOut says that code after the region can see the array.
	LiveOut bool
}

// Rank returns the number of subscripts.
func (a *Array) Rank() int { return len(a.Strides) + len(a.Sizes) }

// DefaultMaxBytes is what [Scop.MaxBytes] is unless an option says otherwise.
const DefaultMaxBytes = 256 << 20
