package optree

import (
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// What a tree may cost, in simple instructions: where it runs as often as the original did, and
// where it moves into a deeper loop.
const (
	budget     = 48
	deepBudget = 6
	// slowCost is that of a division or of a mathematical function.
	slowCost = 16
)

// A tree is the instructions that give the value of a scalar read without the scalar.
// It is planned in full before the statement is touched.
type tree struct {
	an   *dataflow.Analysis
	read *dataflow.Touch
	// holders are the instances of the read.
	holders isl.Set

	steps  []step
	inputs map[*ir.Param]scop.Input
	// done holds the values that the tree already has.
	done []planned
	// cost is that of all steps, and deepCost that of the steps taken from outer loops.
	cost, deepCost, loads int
}

type step struct {
	instr  *ir.Instr
	access *scop.Access
}

type planned struct {
	source ir.Value
	which  isl.Map
	result ir.Value
}

// forward replaces read by a tree and returns it, or returns nil and changes nothing.
func forward(an *dataflow.Analysis, read *dataflow.Touch) *tree {
	t := &tree{an: an, read: read, holders: read.Cells.Domain(), inputs: map[*ir.Param]scop.Input{}}
	st, load := read.Stmt, read.Access.Instr
	if !an.Covers(t.holders, an.Domain(st)) {
		return nil
	}
	value := an.Content(read)
	result := t.reloadShadow(value)
	if result == nil {
		result = t.build(value)
	}
	if result == nil {
		return nil
	}
	for _, s := range t.steps {
		for operand := range s.instr.Operands {
			*operand = t.bind(*operand)
		}
		st.InsertBefore(load, s.instr, s.access)
	}
	st.ReplaceUses(load, t.bind(result))
	st.Remove(load)
	return t
}

// bind turns a planned input into a parameter of the statement.
func (t *tree) bind(v ir.Value) ir.Value {
	if p, ok := v.(*ir.Param); ok {
		return t.read.Stmt.AddInput(t.inputs[p], p.Typ)
	}
	return v
}

// build plans the cheapest way to value, and returns nil if there is none.
func (t *tree) build(value dataflow.Value) ir.Value {
	var origin *dataflow.Name
	for i, name := range value {
		if name.Value != nil && (name.Stmt == nil || name.Stmt.LoadOf(name.Value) == nil) && t.an.Covers(name.Which.Domain(), t.holders) {
			origin = &value[i]
		}
	}
	if origin != nil {
		if _, computed := origin.Value.(*ir.Instr); origin.Stmt == nil || !computed {
			return t.input(*origin)
		}
	}
	if load := t.reload(value); load != nil {
		return load
	}
	if origin == nil {
		return nil
	}
	return t.recompute(*origin)
}

// input plans a constant, an invariant, or a function of the loop counters.
func (t *tree) input(name dataflow.Name) ir.Value {
	input := scop.Input{Value: name.Value}
	switch v := name.Value.(type) {
	case *ir.Const, *ir.Global:
		return v
	case *ir.Param:
		if name.Stmt != nil {
			input = name.Stmt.InputOf(v)
			input.Index = t.rebase(input.Index, name.Which)
		}
	}
	p := &ir.Param{Typ: name.Value.Type()}
	t.inputs[p] = input
	return p
}

// rebase rewrites an expression on the instances of another statement; which is { Reader[] -> Other[] }.
func (t *tree) rebase(e *scop.Expr, which isl.Map) *scop.Expr {
	if e == nil {
		return nil
	}
	if e.Op == scop.OpAffine {
		f := t.an.Arena.PwAff(e.Text)
		if f.DomainSpace().UniverseSet().IsParams() {
			return e
		}
		if f = f.PullbackPwMultiAff(which.ToPwMultiAff()); f.IsEmpty() {
			return scop.Const(0)
		}
		return scop.Affine(f.Coalesce().Gist(t.holders))
	}
	rebased := *e
	rebased.Args = nil
	for _, arg := range e.Args {
		rebased.Args = append(rebased.Args, t.rebase(arg, which))
	}
	return &rebased
}

// recompute plans a copy of an instruction. It gets the operands that the original had, so it is
// as safe to run.
func (t *tree) recompute(name dataflow.Name) ir.Value {
	in, _ := name.Value.(*ir.Instr)
	cost, pure := costOf(in)
	if !pure || name.Stmt.HasAccess(in) {
		return nil
	}
	if t.cost += cost; name.Which.Dim(isl.Out) < name.Which.Dim(isl.In) || !name.Which.IsInjective() {
		t.deepCost += cost
	}
	if t.cost > budget || t.deepCost > deepBudget {
		return nil
	}
	clone := in.Clone()
	for operand := range clone.Operands {
		if *operand = t.operand(name.Stmt, *operand, name.Which); *operand == nil {
			return nil
		}
	}
	t.steps = append(t.steps, step{instr: clone})
	return clone
}

func (t *tree) operand(st *scop.Stmt, v ir.Value, which isl.Map) ir.Value {
	for _, p := range t.done {
		if p.source == v && p.which.Space().Range().TupleName(isl.Out) == st.Name && p.which.IsEqual(which) {
			return p.result
		}
	}
	result := t.build(t.an.Computed(st, v, which))
	t.done = append(t.done, planned{v, which, result})
	return result
}

// costOf returns the cost of in, and whether running it again gives the same value.
func costOf(in *ir.Instr) (cost int, pure bool) {
	switch in.Op {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.FDiv, ir.FRem:
		return slowCost, true
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Select, ir.GetElementPtr,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return 1, true
	case ir.Call:
		name, intrinsic := strings.CutPrefix(in.Callee(), "llvm.")
		name, _, _ = strings.Cut(name, ".")
		if slices.Contains([]string{"fmuladd", "fabs", "abs", "smin", "smax", "umin", "umax", "minnum", "maxnum"}, name) {
			return 1, intrinsic
		}
		return slowCost, intrinsic
	}
	return 1, in.Op.IsBinary() || in.Op.IsCast()
}
