package dataflow

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// An Operator is associative and commutative, at least on exact numbers. It is named like the
// LLVM instruction or intrinsic: add, mul, and, or, xor, fadd, fmul, smin, smax, umin, umax,
// minnum, maxnum, minimum or maximum.
type Operator string

// A Reduction folds many values into one cell: its statement loads the cell, applies one operator
// and stores the result there, and makes no other use of the cell or of the partial results.
type Reduction struct {
	Stmt        *scop.Stmt
	Load, Store *scop.Access
	Operator    Operator
	// Reorderable says that the instances may update a cell in any order: always for integers, after
	// [DropWrapFlags], and for floating point where the instructions' flags allow it.
	Reorderable bool
	// OfMagnitudes says that it is so because it takes the greatest of numbers that have no sign. That is exact,
	// but no compiler vectorizes it.
	OfMagnitudes bool
	// steps are the instructions from the load to the store.
	steps []*ir.Instr
}

// Reductions returns the reductions of s, in the order of its statements.
func Reductions(a *isl.Arena, s *scop.Scop) []Reduction {
	return slices.DeleteFunc(Updates(a, s), func(r Reduction) bool { return !r.ownsCells(a) })
}

// An UpdateList holds load and store pairs that apply one operator to one cell. Unlike those of a
// reduction, their cells may be updated just once, and be used by other accesses, whose
// dependences keep them in order.
type UpdateList []Reduction

// Updates returns the updates of s, in the order of its statements.
func Updates(a *isl.Arena, s *scop.Scop) UpdateList {
	var updates UpdateList
	for _, st := range s.Stmts {
		for _, load := range st.Accesses {
			if r, ok := follow(st, load); ok && r.Store.Relation(a, st).IsEqual(load.Relation(a, st)) {
				updates = append(updates, r)
			}
		}
	}
	return updates
}

// Commute reports whether a dependence between two accesses may be reversed, since both belong to
// reorderable updates with one operator. After reversing it, call [DropWrapFlags].
func (l UpdateList) Commute(from, to *scop.Access) bool {
	first, second := l.Of(from), l.Of(to)
	return first != nil && second != nil && first.Reorderable && second.Reorderable &&
		first.Operator == second.Operator && (!first.OfMagnitudes && !second.OfMagnitudes || first == second) && from.ValueType().Equal(to.ValueType())
}

// Of returns the update that an access belongs to, or nil.
func (l UpdateList) Of(access *scop.Access) *Reduction {
	if i := slices.IndexFunc(l, func(r Reduction) bool { return r.Owns(access, access) }); i >= 0 {
		return &l[i]
	}
	return nil
}

// Owns reports whether a dependence from one access to another is the reduction's own.
// Those alone may be reversed if it is reorderable.
func (r Reduction) Owns(from, to *scop.Access) bool {
	return (from == r.Load || from == r.Store) && (to == r.Load || to == r.Store)
}

// DropWrapFlags removes from the updates of s the promises that a partial result in another order may break.
func DropWrapFlags(s *scop.Scop) {
	for _, st := range s.Stmts {
		for _, load := range st.Accesses {
			if r, ok := follow(st, load); ok {
				r.dropWrapFlags()
			}
		}
	}
}

func (r Reduction) dropWrapFlags() {
	for _, in := range r.steps {
		in.Flags = in.Flags.Without("nsw", "nuw", "disjoint", "samesign")
		if in.Call != nil {
			in.Call.ResultAttrs, in.Call.ArgAttrs = in.Call.ResultAttrs.Without("range"), nil
		}
	}
}

// follow goes from a load along its only use, as long as that applies one operator.
func follow(st *scop.Stmt, load *scop.Access) (Reduction, bool) {
	r := Reduction{Stmt: st, Load: load, Reorderable: true}
	if !load.Exact || load.IsWrite() {
		return r, false
	}
	for partial := load.Instr; ; {
		users := st.Users(partial)
		if len(users) == 1 && users[0].Op == ir.Store {
			r.Store = st.Accesses[slices.IndexFunc(st.Accesses, func(a *scop.Access) bool { return a.Instr == users[0] })]
			return r, len(r.steps) > 0 && r.Store.Exact && users[0].Block == load.Instr.Block
		}
		op := operatorOf(st, partial, users)
		if op == "" || r.Operator != "" && op != r.Operator {
			return r, false
		}
		magnitude := op == "maxnum" && !mayReorder(op, users) && raisesToMagnitude(partial, users[len(users)-1])
		partial = users[len(users)-1]
		r.Operator, r.steps = op, append(r.steps, users...)
		r.Reorderable, r.OfMagnitudes = r.Reorderable && (magnitude || mayReorder(op, users)), r.OfMagnitudes || magnitude
	}
}

// ownsCells reports whether several instances update one cell, which the statement's other accesses
// leave alone.
func (r Reduction) ownsCells(a *isl.Arena) bool {
	cells := r.Store.Relation(a, r.Stmt)
	if cells.IsInjective() {
		return false
	}
	return !slices.ContainsFunc(r.Stmt.Accesses, func(other *scop.Access) bool {
		return other != r.Load && other != r.Store && !cells.IsDisjoint(other.Relation(a, r.Stmt))
	})
}

// operatorOf returns the operator that users, all the uses of partial, apply to it, or "".
func operatorOf(st *scop.Stmt, partial ir.Value, users []*ir.Instr) Operator {
	if len(users) == 2 && len(st.Users(users[0])) == 1 {
		return extremum(users[0], users[1])
	}
	if len(users) != 1 {
		return ""
	}
	in := users[0]
	switch name := intrinsic(in); {
	case slices.Contains([]ir.Opcode{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FMul}, in.Op):
		return Operator(in.Op)
	case in.Op == ir.Sub && in.Args[0] == partial:
		return Operator(ir.Add)
	case in.Op == ir.FSub && in.Args[0] == partial, name == "fmuladd" && in.Args[2] == partial:
		return Operator(ir.FAdd)
	case slices.Contains([]string{"smin", "smax", "umin", "umax", "minnum", "maxnum", "minimum", "maximum"}, name):
		return Operator(name)
	}
	return ""
}

// intrinsic returns the NAME of a call to llvm.NAME.TYPE, or "".
func intrinsic(in *ir.Instr) string {
	if parts := strings.Split(in.Callee(), "."); len(parts) == 3 && parts[0] == "llvm" {
		return parts[1]
	}
	return ""
}

// extremum recognizes the choice of the lesser or the greater of two compared values.
func extremum(compare, choice *ir.Instr) Operator {
	if compare.Op != ir.ICmp && compare.Op != ir.FCmp || choice.Op != ir.Select || choice.Args[0] != compare {
		return ""
	}
	straight := slices.EqualFunc(compare.Args, choice.Args[1:], ir.SameValue)
	crossed := slices.EqualFunc(compare.Args, []ir.Value{choice.Args[2], choice.Args[1]}, ir.SameValue)
	less, greater := strings.HasPrefix(compare.Pred[1:], "l"), strings.HasPrefix(compare.Pred[1:], "g")
	if straight == crossed || less == greater {
		return ""
	}
	op := "max"
	if less == straight {
		op = "min"
	}
	if compare.Op == ir.FCmp {
		return Operator(op + "num")
	}
	return Operator(compare.Pred[:1] + op)
}

func mayReorder(op Operator, step []*ir.Instr) bool {
	// As in LLVM's vectorizer, the flags of a minimum may be on its comparison: under -g the select loses its own.
	has := func(flag string) bool {
		return slices.ContainsFunc(step, func(in *ir.Instr) bool { return in.Flags.Has("fast") || in.Flags.Has(flag) })
	}
	switch op {
	case "fadd", "fmul":
		return has("reassoc")
	case "minnum", "maxnum", "minimum", "maximum":
		// Order decides between zeros of either sign, and what becomes of a NaN.
		return has("nnan") && has("nsz")
	}
	return true
}

// raisesToMagnitude reports whether result, the greater of a partial result and another value, is the same in any
// order. It is if that value has no sign, so that equal ones have equal bits, and if it is passed over when it is a NaN.
func raisesToMagnitude(partial ir.Value, result *ir.Instr) bool {
	other := result.Args[0]
	if other == partial {
		other = result.Args[1]
	}
	if result.Op == ir.Select {
		if other = result.Args[1]; result.Args[2] != partial || !slices.Contains([]string{"ogt", "olt"}, result.Args[0].(*ir.Instr).Pred) {
			return false
		}
	}
	in, ok := other.(*ir.Instr)
	return ok && (intrinsic(in) == "fabs" || in.Op == ir.FMul && in.Args[0] == in.Args[1])
}
