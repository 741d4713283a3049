package scop

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// A StmtKind says where a statement comes from.
type StmtKind string

// The kinds of statement.
const (
	// BlockStmt is a basic block or a part of one.
	BlockStmt StmtKind = "block"
	// RegionStmt is a subregion whose control flow depends on data.
	RegionStmt StmtKind = "region"
	// CopyStmt was added by a pass to move values between arrays.
	CopyStmt StmtKind = "copy"
)

// A Stmt is code that runs once for each point of its domain.
type Stmt struct {
	// Name is its isl name; Label is the name of its first block.
	Name, Label string
	Kind        StmtKind
	Location    remark.Location
	// Domain is { Name[i0, i1, …] }, with one dimension per loop, outermost first. Each counts
	// the loop's iterations from 0 in steps of 1.
	Domain isl.Text
	// Loops are the source loops of the leading dimensions of Domain.
	Loops []*SourceLoop
	// SurroundingLoop is the closest loop around the statement that is not boxed inside it.
	// It may lie outside the Scop or be nil; a copy statement has none.
	SurroundingLoop *SourceLoop

	// Body is what one instance does. It uses only its own values, constants and globals. Its
	// blocks are in reverse post-order, and the last is the only one that returns. Only a region
	// statement has more than one block.
	Body *ir.Func
	// Inputs gives each parameter of Body its value.
	Inputs []Input
	// Accesses are in the order of their instructions in Body; within one instruction, reads come first.
	Accesses []*Access
}

// An Input is the value of a parameter of a statement's body: an invariant Value, the integer
// Index truncated to the parameter's type, or with both, Index bytes past the pointer Value.
type Input struct {
	Value ir.Value
	Index *Expr
}

// A Mode says whether an access reads or writes.
type Mode string

// The modes of access.
const (
	Read Mode = "read"
	// MustWrite overwrites every element of its relation.
	MustWrite Mode = "must-write"
	// MayWrite overwrites some elements of its relation, or none.
	MayWrite Mode = "may-write"
)

// An Access is the memory that one instruction of a statement reads or writes.
type Access struct {
	Mode Mode
	// Kind is that of the array in Original.
	Kind Kind
	// Instr is the load, store or call in the statement's body.
	Instr *ir.Instr
	// Exact marks a load or store of one whole element whose address comes from Latest; its pointer
	// operand is poison. Only such an access can be redirected. Any other computes its own address,
	// and its relation covers what it may touch.
	Exact bool
	// Original is the map { Stmt[] -> Array[] } as the model was built.
	Original isl.Text
	// Latest is the union map that holds now. For an exact access it may name several arrays, one per
	// instance. Instances outside its domain skip the access: a skipped load gives poison.
	// It may hold instances that the statement does not have.
	Latest isl.Text
	// Incoming names, for a PHI or exit PHI write, the predecessors whose values it passes on.
	Incoming []string
}

// IsWrite reports whether the access may change memory.
func (a *Access) IsWrite() bool { return a.Mode != Read }

// MayReach reports whether Latest names the array, without parsing it.
func (a *Access) MayReach(array *Array) bool {
	return strings.Contains(string(a.Latest), " "+array.Name+"[")
}

// TryGetValueStored returns the value of the statement's body that a write stores. For a PHI or
// exit PHI write that is the incoming value if there is exactly one. It returns nil if there is
// no such value.
func (a *Access) TryGetValueStored() ir.Value {
	if !a.IsWrite() || a.Instr.Op != ir.Store {
		return nil
	}
	if (a.Kind == KindPHI || a.Kind == KindExitPHI) && len(a.Incoming) != 1 {
		return nil
	}
	return a.Instr.Args[0]
}

// Relation returns Latest for the instances that st has.
func (a *Access) Relation(ar *isl.Arena, st *Stmt) isl.UnionMap {
	return ar.UnionMap(a.Latest).IntersectDomain(ar.Set(st.Domain).ToUnion())
}

// IsHindered reports whether a loop of the source around st is [SourceLoop.Hindered].
func (st *Stmt) IsHindered() bool {
	return slices.ContainsFunc(st.Loops, func(l *SourceLoop) bool { return l.Hindered })
}
