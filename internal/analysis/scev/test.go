package scev

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/ir"
)

func unknown() Test { return Test{Cond: &Cond{}} }

func always() Test { return Test{Cond: truth(true)} }

// Test describes the i1 v.
func (e *Evolution) Test(v ir.Value) Test {
	key := memoKey{value: v, test: true, linear: e.linear}
	if r, ok := e.memo[key]; ok {
		return r.test
	}
	t := e.describeTest(v)
	if !t.checkable() {
		t = unknown()
	}
	if e.ClassOf(v) != nil && (t.Op == Unknown || e.linear && !t.Affine()) {
		x := e.opaque(v)
		t = Test{AtLeast(x.Poly, Const(1)), x.Premises}
	}
	e.remember(key, result{test: t})
	return t
}

func (e *Evolution) describeTest(v ir.Value) Test {
	if n, ok := ir.IntValue(v); ok {
		return Test{Cond: truth(n != 0)}
	}
	in, ok := v.(*ir.Instr)
	if !ok || v.Type().Kind != ir.Int || !e.transparent(in) {
		return unknown()
	}
	operand := func(i int) Test { return e.Test(in.Args[i]) }
	switch in.Op {
	case ir.ICmp:
		return e.compare(in.Pred, in.Args[0], in.Args[1])
	case ir.And:
		if t, ok := e.overlapCheck(in); ok {
			return t
		}
		return both(operand(0), operand(1))
	case ir.Or:
		return either(operand(0), operand(1))
	case ir.Xor:
		return choose(operand(1), operand(0).negate(), operand(0))
	case ir.Select:
		return choose(operand(0), operand(1), operand(2))
	case ir.Freeze:
		if in.Metadata(fortran.Conforms) == "" {
			return operand(0)
		}
	case ir.Phi:
		return e.testPhi(in)
	case ir.Trunc:
		x := e.Linear(in.Args[0])
		if e.ClassOf(v) == nil && x.Static() {
			return Test{AtLeast(e.remainder(Floor, x.Poly, 2), Const(1)), x.Premises}
		}
	case ir.ExtractValue:
		if x, ok := e.checkedArithmetic(in, 1); ok {
			return Test{truth(false), x.Premises}
		}
	case ir.Call:
		if effect.Intrinsic(in) == "expect" {
			return operand(0)
		}
	}
	return unknown()
}

// overlapCheck recognizes the test with which LLVM chooses between two versions of a loop: that each of
// two address ranges starts before the other ends. It takes them to be apart, so that one version remains.
func (e *Evolution) overlapCheck(and *ir.Instr) (Test, bool) {
	var starts, ends [2]Expr
	for i, v := range and.Args {
		less, ok := v.(*ir.Instr)
		if !ok || less.Pred != "ult" || less.Args[0].Type().Kind != ir.Pointer || !e.transparent(less) {
			return Test{}, false
		}
		starts[i], ends[1-i] = e.Of(less.Args[0]), e.Of(less.Args[1])
	}
	first, second := AtLeast(ends[1].Poly, starts[0].Plus(1)), starts[1].Sub(ends[0].Poly)
	if starts[0].Base != ends[0].Base || starts[1].Base != ends[1].Base || starts[0].Base == starts[1].Base || !first.Affine() || !second.Affine() {
		return Test{}, false
	}
	apart := Premises{}.needing(second, Range{0, Huge}).onlyIf(first)
	return Test{truth(false), apart.with(starts[0].Premises, starts[1].Premises, ends[0].Premises, ends[1].Premises)}, true
}

// choose is a where t holds and b elsewhere.
func choose(t, a, b Test) Test {
	switch {
	case a.IsTrue() && len(a.Needs)+len(a.Loads) == 0:
		return either(t, b)
	case b.IsTrue() && len(b.Needs)+len(b.Loads) == 0:
		return either(t.negate(), a)
	}
	return either(both(t, a), both(t.negate(), b))
}

func (e *Evolution) compare(pred string, left, right ir.Value) Test {
	if !Describes(left.Type()) {
		return unknown()
	}
	switch pred {
	case "ne":
		return e.compare("eq", left, right).negate()
	case "sgt", "ugt":
		return e.compare(pred[:1]+"lt", right, left)
	case "sge", "uge":
		return e.compare(pred[:1]+"lt", left, right).negate()
	case "sle", "ule":
		return e.compare(pred[:1]+"lt", right, left).negate()
	}
	if t, ok := e.compareSigns(pred, left, right); ok {
		return t
	}
	a, b, width := e.Of(left), e.Of(right), e.bits(left)
	switch {
	case pred == "eq" && e.Local[left] && right.Ref() == "null":
		return Test{Cond: truth(false)}
	case left.Type().Kind == ir.Pointer:
		return comparePointers(pred, a, b, width)
	case width == 1 && pred == "eq":
		return choose(e.Test(right), e.Test(left), e.Test(left).negate())
	case width == 1:
		return unknown()
	case pred == "eq":
		return e.compareEqual(a, b, width)
	case pred == "slt":
		return less(asSigned(a, width), asSigned(b, width))
	}
	return e.compareUnsigned(a, b, width)
}

// compareSigns takes apart (x | y) < 0 and -1 < (x | y), into which LLVM joins the tests of two signs.
func (e *Evolution) compareSigns(pred string, left, right ir.Value) (Test, bool) {
	joined := func(v ir.Value) *ir.Instr {
		if or, ok := v.(*ir.Instr); ok && pred == "slt" && or.Op == ir.Or && or.Typ.Bits > 1 && e.transparent(or) {
			return or
		}
		return nil
	}
	if or := joined(left); or != nil && right.Ref() == "0" {
		return either(e.compare(pred, or.Args[0], right), e.compare(pred, or.Args[1], right)), true
	}
	if or := joined(right); or != nil && left.Ref() == "-1" {
		return both(e.compare(pred, left, or.Args[0]), e.compare(pred, left, or.Args[1])), true
	}
	return Test{}, false
}

func less(a, b Expr) Test { return Test{AtLeast(b.Poly, a.Plus(1)), a.with(b.Premises)} }

// comparePointers takes it that no object wraps around the end of memory.
func comparePointers(pred string, a, b Expr, width int) Test {
	if a.Base == nil || b.Base == nil || a.Base != b.Base && a.Invariant() && b.Invariant() && (pred != "eq" || isNull(a) || isNull(b)) {
		return unknown()
	}
	if isNull(a) || isNull(b) || pred == "slt" {
		return unknown()
	}
	gap := a.Sub(b.Poly)
	premises := a.with(b.Premises).needing(gap, SignedRange(width))
	if pred == "eq" {
		return Test{equal(gap, Poly{}), premises}
	}
	return Test{AtLeast(Const(-1), gap), premises}
}

func isNull(x Expr) bool { return x.Base.Kind == Param && x.Base.Class.Value.Ref() == "null" }

func (e *Evolution) compareEqual(a, b Expr, width int) Test {
	if b.IsConst() && !a.signed && a.unsigned {
		b = e.asUnsigned(b, width)
	}
	premises := a.with(b.Premises)
	if exact := a.signed && b.signed || a.unsigned && b.unsigned; !exact {
		limit := UnsignedRange(width).Hi
		gap := a.Sub(b.Poly)
		if width >= 32 {
			gap = gap.wrapped(width)
		}
		return Test{equal(gap, Poly{}), premises.needing(gap, Range{-limit, limit})}
	}
	return Test{equal(a.Poly, b.Poly), premises}
}

// compareUnsigned describes a < b. It takes one side not to be negative, and is exact in the other,
// since LLVM writes 0 ≤ x && x < n as one such comparison.
func (e *Evolution) compareUnsigned(a, b Expr, width int) Test {
	negative := func(x Expr) bool { return x.IsConst() && x.Constant() < 0 }
	switch {
	case width < 32, a.unsigned && b.unsigned:
	case negative(b):
		a = asSigned(a, width)
		return either(less(constant(-1), a), less(a, b))
	case negative(a):
		b = asSigned(b, width)
		return both(less(b, constant(0)), less(a, b))
	case !a.Affine() && !b.Affine():
	case a.IsConst() || a.Invariant() && !b.Invariant() || a.unsigned && !b.Invariant():
		a, b = e.asUnsigned(a, width), asSigned(b, width)
		return Test{below(b.Poly, a.Plus(1)).Negate(), a.with(b.Premises)}
	case !a.unsigned:
		a, b = asSigned(a, width), e.asUnsigned(b, width)
		return Test{below(a.Poly, b.Poly), a.with(b.Premises)}
	}
	return less(e.asUnsigned(a, width), e.asUnsigned(b, width))
}

// Edge describes when the terminator of from goes to one of the targets. The result is affine if it can be.
func (e *Evolution) Edge(from *ir.Block, targets ...*ir.Block) Test {
	t := e.edge(from, targets)
	if t.Affine() {
		return t
	}
	if linear := linearly(e, func() Test { return e.edge(from, targets) }); linear.Affine() {
		return linear
	}
	leaves := func(to *ir.Block) bool { return !e.Func.Loops.Holds(e.Func.Loops.Of(from), to) }
	if e.blocks[from] && slices.ContainsFunc(e.Func.Succs(from), leaves) && len(targets) < len(e.Func.Succs(from)) {
		if bound := e.counted(t, from); bound.Affine() && bound.checkable() {
			return bound
		}
	}
	return t
}

func (e *Evolution) edge(from *ir.Block, targets []*ir.Block) Test {
	t := from.Terminator()
	taken := func(i int) bool { return slices.Contains(targets, t.Targets[i]) }
	switch {
	case t.Op == ir.Invoke, t.Op == ir.Br && (len(t.Targets) == 1 || taken(0) == taken(1)):
		return Test{Cond: truth(taken(0))}
	case t.Op == ir.Br && taken(0):
		return e.Test(t.Args[0])
	case t.Op == ir.Br:
		return e.Test(t.Args[0]).negate()
	case t.Op != ir.Switch:
		return unknown()
	}
	// The cases that go another way than the default.
	differs := Test{Cond: truth(false)}
	for i := 1; i < len(t.Targets); i++ {
		if taken(i) != taken(0) {
			is := e.compare("eq", t.Args[0], t.Args[i])
			differs = Test{combine(Or, differs.Cond, is.Cond), differs.with(is.Premises)}
		}
	}
	if !differs.checkable() {
		return unknown()
	}
	if taken(0) {
		return differs.negate()
	}
	return differs
}
