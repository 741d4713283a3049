// Package scop is the polyhedral model of a static control part.
//
// A [Scop] is plain data: isl objects are held as text, and IR values belong either to the
// function's working copy or to the body of one statement. So a model can be copied, stored and
// sent to another process. Every statement is a small function whose loads and stores are its
// accesses; scalars that cross statements are arrays of no dimensions.
//
// Every isl text may name any of the Scop's parameters. It needs to be right only for the
// parameter values in [Scop.Known] and [Scop.Assumed].
package scop

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
)

// A Scop models one region of a function.
type Scop struct {
	Detection *DetectionContext
	Location  remark.Location
	// Depth is the number of source loops around the deepest statement when the model was built.
	Depth int

	// Invariants are computed ahead of the region, in this order.
	Invariants []*Invariant
	Params     []*Param
	Arrays     []*Array
	Stmts      []*Stmt
	Schedule   *Node

	// Known is a set of parameter values that holds whenever the region is entered.
	Known isl.Text
	// Assumed is the set of parameter values for which the model is right. The guard tests it.
	Assumed isl.Text
	// Checks are the assumptions that are not affine. The guard tests them after Assumed, in order.
	Checks []Check
	// Worthwhile tells sizes that repay the guard from those that do not; nil means always.
	Worthwhile *Expr
	// Trial, unless nil, has the program time the new code against the original.
	Trial *Trial
	// Small, unless nil, is another model of the region, which runs in place of this one at the sizes that it finds
	// worthwhile. It hands on no scalars, has no Small of its own, and is never modified.
	Small *Scop
	// MaxBytes caps the heap storage of all arrays together; past it the original code runs.
	MaxBytes int64

	// Changed says that a pass edited the model, so that code is generated for it.
	Changed bool
	// Counts holds what the passes did, under keys such as "simplify.redundant-writes".
	Counts map[string]int
}

// A Trial says how to compare calls of different sizes. It is never modified.
type Trial struct {
	// Extents are the numbers of iterations, whose product is the work of a call.
	Extents []*Expr
	// Gain is how many times as fast the new code is expected to be.
	Gain float64
}

// A Param is an integer that is fixed while the region runs.
type Param struct {
	// Name is its isl name; Label is what the user calls it.
	Name, Label string
	// Value is defined before the region or is one of its invariants. A pointer stands for its address.
	Value ir.Value
	// Unsigned says that Value is read as unsigned.
	Unsigned bool
	// Versions are values for each of which the loops are generated once more, with a constant. It is never modified.
	Versions []int64
}

// An Invariant is an instruction of the region that gives the same value each time it runs.
// Its operands are defined before the region or are earlier invariants.
type Invariant struct {
	Instr *ir.Instr
	// Same are other instructions of the region that give this value.
	Same []*ir.Instr
	// Provided must hold for When to be trusted, or else the original code runs; nil means true.
	Provided *Expr
	// When is the set of parameter values for which it is safe to run Instr; empty text means all.
	// Elsewhere the value is zero. Provided and When name only parameters that are known by then.
	When isl.Text
	// Result, unless nil, gives the value in place of Instr. That is how the length of the first row stands
	// for that of any, which a check then confirms.
	Result *Expr
}

// A CheckKind says what a [Check] rules out.
type CheckKind string

// The kinds of check.
const (
	CheckAlias  CheckKind = "alias"
	CheckBounds CheckKind = "bounds"
	CheckWrap   CheckKind = "wrap"
	CheckError  CheckKind = "error-block"
)

// A Check is a run-time test that must pass for the model to be right.
type Check struct {
	Kind CheckKind
	// Text says what is tested, in the user's terms.
	Text string
	Cond *Expr
}

// HandsOnScalars reports whether the code after the region uses a value from it.
func (s *Scop) HandsOnScalars() bool {
	return slices.ContainsFunc(s.Arrays, func(a *Array) bool { return a.Class == Register && a.LiveOut })
}

// OnlyProbed reports whether no size is worthwhile. A profile then still records the sizes of the nest.
func (s *Scop) OnlyProbed() bool {
	return s.Worthwhile != nil && s.Worthwhile.Op == OpConst && s.Worthwhile.Const == 0
}

// AccessCount returns the number of accesses in all statements.
func (s *Scop) AccessCount() (n int) {
	for _, st := range s.Stmts {
		n += len(st.Accesses)
	}
	return n
}

// Count adds n to one of the counts.
func (s *Scop) Count(key string, n int) {
	if s.Counts == nil {
		s.Counts = map[string]int{}
	}
	s.Counts[key] += n
}

// Array returns the array with the given isl name, or nil.
func (s *Scop) Array(name string) *Array {
	for _, a := range s.Arrays {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// Stmt returns the statement with the given isl name, or nil.
func (s *Scop) Stmt(name string) *Stmt {
	for _, st := range s.Stmts {
		if st.Name == name {
			return st
		}
	}
	return nil
}

// Context returns the parameter values for which generated code runs.
func (s *Scop) Context(a *isl.Arena) isl.Set {
	return a.Set(s.Known).Intersect(a.Set(s.Assumed))
}
