package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/ir"
)

// A subscript that is data, or a product of counters, still has bounds that a guard can compute:
//
//	t[clamp(x, 0, w - 1) + w * (i / k)]     from 0 to w - 1 + w * (greatest i / k)
//	x[index[i] * m + j]                     from m * least index[i] to m * greatest index[i] + greatest j
//
// They are found by interval arithmetic, from the operations, the tests on the way, and scans of index arrays.

// A Span is the values that an integer takes wherever an access uses it. An end is nil if it is open.
type Span struct {
	Lo, Hi *Limit
	// Needs are pairs of which the first must be at most the second.
	Needs [][2]*Limit
}

// spanFuel bounds the values that are looked into for one access.
const spanFuel = 40

// A spanFinder follows the operands of one access.
type spanFinder struct {
	*Shape
	access *Reference
	needs  [][2]*Limit
	fuel   int
}

// A fact is a comparison that is known to hold, or not to.
type fact struct {
	test  *ir.Instr
	holds bool
}

// A viewpoint is a place in the code, with what is known there.
type viewpoint struct {
	block *ir.Block
	facts []fact
}

// findSpan bounds the offset of a load or a store that is no formula, or is one that no model can hold.
func (s *Shape) findSpan(r *Reference) {
	offset := r.Address.Sub(r.Address.Base.Poly())
	if r.Type == nil || r.Row != nil || offset.Multilinear() && offset.Computable() {
		return
	}
	f := &spanFinder{Shape: s, access: r, fuel: spanFuel}
	x := r.Address
	x.Poly = offset
	if span := f.ofExpr(x, s.viewpointOf(r.Instr.Block)); span.Lo != nil && span.Hi != nil && f.fuel >= 0 {
		r.Span = &Span{span.Lo, span.Hi, f.needs}
		r.Span.Walk(func(l *Limit) { s.require(l.Expr.Premises) })
	}
}

// viewpointOf returns a block with the tests inside the region that control has passed to get there.
func (s *Shape) viewpointOf(b *ir.Block) viewpoint {
	at := viewpoint{block: b}
	for ; b != s.Region.Entry; b = s.Func.Idom(b) {
		if preds := s.Func.Preds(b); len(preds) == 1 {
			at = at.after(preds[0].Terminator(), b)
		}
	}
	return at
}

func (at viewpoint) after(branch *ir.Instr, to *ir.Block) viewpoint {
	if branch.Op != ir.Br || len(branch.Targets) != 2 || branch.Targets[0] == branch.Targets[1] {
		return at
	}
	return at.given(branch.Args[0], branch.Targets[0] == to)
}

func (at viewpoint) given(cond ir.Value, holds bool) viewpoint {
	in, ok := cond.(*ir.Instr)
	switch {
	case !ok:
	case in.Op == ir.ICmp:
		at.facts = append(slices.Clip(at.facts), fact{in, holds})
	case in.Op == ir.And && holds, in.Op == ir.Or && !holds, in.Op == ir.Select && holds && in.Args[2].Ref() == "false":
		return at.given(in.Args[0], holds).given(in.Args[1], holds)
	case in.Op == ir.Select && !holds && in.Args[1].Ref() == "true":
		return at.given(in.Args[0], holds).given(in.Args[2], holds)
	}
	return at
}

func (f *spanFinder) of(v ir.Value, at viewpoint) Span { return f.ofExpr(f.Signed(v), at) }

// ofExpr takes the terms that are formulas together, and the others one by one.
func (f *spanFinder) ofExpr(x scev.Expr, at viewpoint) Span {
	if x.Overflow {
		return Span{}
	}
	plain := x
	plain.Poly = x.Filter(func(t scev.Term) bool { return t.Poly().Multilinear() && t.Poly().Computable() })
	sum := formula(plain, at.block)
	for _, t := range x.Sub(plain.Poly).Terms {
		factor, product := scev.Term{Coef: t.Coef}, exactly(number(1))
		for _, a := range t.Atoms {
			if !a.Varies && a.Affine {
				factor.Atoms = append(factor.Atoms, a)
			} else {
				product = product.times(f.ofAtom(a, at))
			}
		}
		sum = sum.plus(product.times(formula(scev.Expr{Poly: factor.Poly()}, at.block)))
	}
	return sum
}

func (f *spanFinder) ofAtom(a *scev.Atom, at viewpoint) Span {
	arg := func(i int) Span { return f.ofExpr(scev.Expr{Poly: a.Args[i]}, at) }
	switch {
	case a.Affine:
		return formula(scev.Expr{Poly: a.Poly()}, at.block)
	case a.Kind == scev.Data:
		return f.ofData(a, at)
	case a.Kind == scev.Min:
		return arg(0).least(arg(1))
	case a.Kind == scev.Max:
		return arg(0).greatest(arg(1))
	case a.Kind == scev.Choice:
		return arg(0).hull(arg(1))
	}
	return arg(0).over(number(a.Divisor))
}

// smallRange is the magnitude up to which the range of a type or a mask is a useful bound.
const smallRange = 1 << 17

func (f *spanFinder) ofData(a *scev.Atom, at viewpoint) Span {
	var span Span
	if a.Range.Lo >= -smallRange {
		span.Lo = number(a.Range.Lo)
	}
	if a.Range.Hi <= smallRange {
		span.Hi = number(a.Range.Hi)
	}
	in, ok := a.Value.(*ir.Instr)
	if f.fuel--; !ok || f.fuel < 0 || in.Typ.Kind != ir.Int || !f.Inside(in) || span.Lo != nil && span.Hi != nil {
		return span
	}
	if span = span.meet(f.tested(in, at)); span.Lo == nil || span.Hi == nil {
		span = span.meet(f.ofOperation(in, at))
	}
	return span
}

// tested returns what the facts say of v.
func (f *spanFinder) tested(v ir.Value, at viewpoint) Span {
	var span Span
	for i, fact := range at.facts {
		side := slices.Index(fact.test.Args, v)
		if side < 0 || len(fact.test.Pred) != 3 {
			continue
		}
		others := viewpoint{at.block, slices.Delete(slices.Clone(at.facts), i, i+1)}
		below, strict := fact.test.Pred[1] == 'l' == (side == 0) == fact.holds, fact.test.Pred[2] == 't' == fact.holds
		if !below && fact.test.Pred[0] == 'u' {
			continue
		}
		bound, gap := f.of(fact.test.Args[1-side], others), exactly(number(0))
		if strict {
			gap = exactly(number(1))
		}
		switch {
		case !below:
			span = span.meet(Span{Lo: bound.plus(gap).Lo})
		case fact.test.Pred[0] == 's':
			span = span.meet(Span{Hi: bound.minus(gap).Hi})
		case f.natural(bound):
			span = span.meet(Span{Lo: number(0), Hi: bound.minus(gap).Hi})
		}
	}
	return span
}

// natural has the guard test that a span has no negative number, and reports whether it can.
func (f *spanFinder) natural(s Span) bool { return f.atLeast(s, 0) }

func (f *spanFinder) atLeast(s Span, least int64) bool {
	if s.Lo != nil {
		f.needs = append(f.needs, [2]*Limit{number(least), s.Lo})
	}
	return s.Lo != nil
}

// fitting returns the span of an operation that may wrap around, and has the guard test that it does not.
func (f *spanFinder) fitting(in *ir.Instr, s Span) Span {
	if in.Flags.Has("nsw") {
		return s
	}
	r := scev.SignedRange(in.Typ.Bits)
	if s.Hi == nil || !f.atLeast(s, r.Lo) {
		return Span{}
	}
	f.needs = append(f.needs, [2]*Limit{s.Hi, number(r.Hi)})
	return s
}

func (f *spanFinder) ofOperation(in *ir.Instr, at viewpoint) Span {
	arg := func(i int) Span {
		if in.Args[i].Type().Kind != ir.Int || !scev.Describes(in.Args[i].Type()) {
			return Span{}
		}
		return f.of(in.Args[i], at)
	}
	switch in.Op {
	case ir.Load:
		return f.scanned(in)
	case ir.Phi:
		return f.ofPhi(in)
	case ir.Select:
		return f.of(in.Args[1], at.given(in.Args[0], true)).hull(f.of(in.Args[2], at.given(in.Args[0], false)))
	case ir.SExt:
		return arg(0)
	case ir.ZExt:
		if s := arg(0); in.Flags.Has("nneg") || f.natural(s) {
			return s
		}
	case ir.Trunc:
		return f.fitting(in, arg(0))
	case ir.Add:
		return f.fitting(in, arg(0).plus(arg(1)))
	case ir.Sub:
		return f.fitting(in, arg(0).minus(arg(1)))
	case ir.Mul:
		return f.fitting(in, arg(0).times(arg(1)))
	case ir.And:
		if mask := arg(1); f.natural(mask) {
			return Span{Lo: number(0), Hi: mask.Hi}
		}
	case ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return f.ofDivision(in.Op, arg(0), arg(1))
	case ir.Call:
		return f.ofExtreme(effect.Intrinsic(in), in.Typ.Bits, arg)
	}
	return Span{}
}

func (f *spanFinder) ofExtreme(name string, bits int, arg func(int) Span) Span {
	switch name {
	case "smin":
		return arg(0).least(arg(1))
	case "smax":
		return arg(0).greatest(arg(1))
	case "abs":
		// Only the least number of a type has no magnitude in it.
		if s := arg(0); s.Hi != nil && f.atLeast(s, scev.SignedRange(bits).Lo+1) {
			return Span{Lo: number(0), Hi: s.hull(exactly(number(0)).minus(s)).Hi}
		}
	case "umin":
		for i := range 2 {
			if s := arg(1 - i); s.Hi != nil && f.natural(s) {
				return Span{Lo: number(0), Hi: s.Hi}
			}
		}
	}
	return Span{}
}

func (f *spanFinder) ofDivision(op ir.Opcode, x, divisor Span) Span {
	if divisor.Hi == nil || !f.atLeast(divisor, 1) {
		return Span{}
	}
	last := divisor.minus(exactly(number(1)))
	switch {
	case op == ir.URem:
		return Span{Lo: number(0), Hi: last.Hi}
	case op == ir.SRem:
		return Span{Lo: exactly(number(0)).minus(last).Lo, Hi: last.Hi}.meet(x.hull(exactly(number(0))))
	case divisor.Lo == divisor.Hi && (op == ir.SDiv || f.natural(x)):
		return x.over(divisor.Lo)
	}
	return Span{}
}

func (f *spanFinder) ofPhi(phi *ir.Instr) Span {
	if l := f.Func.Loops.Headed(phi.Block); l != nil {
		return f.ofCounter(phi, l)
	}
	var span Span
	for i, pred := range phi.Targets {
		arm := f.of(phi.Args[i], f.viewpointOf(pred).after(pred.Terminator(), phi.Block))
		if i > 0 {
			arm = arm.hull(span)
		}
		span = arm
	}
	return span
}

// ofCounter bounds a counter of a boxed loop by where it starts, and by a test at the end of the loop.
// A test at its start is among the facts.
func (f *spanFinder) ofCounter(phi *ir.Instr, l *cfg.Loop) Span {
	enter, latch := f.Func.Preheader(l), l.Latches[0]
	next, step := stepOf(phi, latch)
	if step == 0 || !next.Flags.Has("nsw") {
		return Span{}
	}
	first, at := cfg.Incoming(phi, enter), f.viewpointOf(enter)
	start := f.of(first, at)
	if step < 0 {
		return Span{Hi: start.Hi}
	}
	end := f.tested(next, viewpoint{block: latch}.after(latch.Terminator(), l.Header))
	for _, fact := range (viewpoint{}).after(latch.Terminator(), l.Header).facts {
		if fact.test.Pred == map[bool]string{true: "ne", false: "eq"}[fact.holds] && fact.test.Args[0] == next && step == 1 && len(f.Func.Exits(l)) == 1 && !f.inLoop(l, fact.test.Args[1]) {
			end = f.of(fact.test.Args[1], at).minus(exactly(number(1)))
		}
	}
	// Fortran counts the trips that are left.
	for _, left := range cfg.Phis(l.Header) {
		inBody := f.viewpointOf(f.access.Instr.Block).facts
		if _, down := stepOf(left, latch); down == -1 && f.Func.Loops.Holds(l, f.access.Instr.Block) && slices.ContainsFunc(inBody, func(c fact) bool {
			return c.holds && c.test.Pred == "sgt" && c.test.Args[0] == left && c.test.Args[1].Ref() == "0"
		}) {
			x, trips := f.Signed(first), f.Signed(cfg.Incoming(left, enter))
			x.Poly, x.Needs, x.Loads = x.Add(trips.Plus(-1).Scale(step)), slices.Concat(x.Needs, trips.Needs), slices.Concat(x.Loads, trips.Loads)
			return Span{Lo: start.Lo, Hi: f.ofExpr(x, at).Hi}
		}
	}
	return Span{Lo: start.Lo, Hi: start.hull(end).Hi}
}

func (f *spanFinder) inLoop(l *cfg.Loop, v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && f.Func.Loops.Holds(l, in.Block) && f.ClassOf(v) == nil
}

// stepOf returns the constant that a header's PHI gains in each iteration, and the sum; or else 0.
func stepOf(phi *ir.Instr, latch *ir.Block) (*ir.Instr, int64) {
	next, ok := cfg.Incoming(phi, latch).(*ir.Instr)
	if !ok || next.Op != ir.Add && next.Op != ir.Sub || next.Args[0] != phi {
		return nil, 0
	}
	step, _ := ir.IntValue(next.Args[1])
	if next.Op == ir.Sub {
		step = -step
	}
	return next, step
}

// scanned bounds a load by a scan of its array, if the access runs far more often than that has elements.
func (f *spanFinder) scanned(load *ir.Instr) Span {
	if !f.Unconditional(load) {
		return Span{}
	}
	r := f.References[slices.IndexFunc(f.References, func(r *Reference) bool { return r.Instr == load })]
	offset := r.Address.Sub(r.Address.Base.Poly())
	written := func(w *Reference) bool { return w.Write && w.Address.Base == r.Address.Base }
	reusedIn := func(l *cfg.Loop) bool {
		return l != nil && f.holds(l.Header) && l.Header != f.Region.Entry && (!offset.Has(func(a *scev.Atom) bool { return a.Loop == l }))
	}
	reused := false
	for l := f.Func.Loops.Of(f.access.Instr.Block); l != nil; l = l.Parent {
		reused = reused || reusedIn(l)
	}
	if !reused || r.Row != nil || !offset.Multilinear() || !offset.Computable() ||
		f.IsLocal(r.Address.Base) || slices.ContainsFunc(f.References, written) || load.Typ.Bits%8 != 0 || f.Func.Sanitized() {
		return Span{}
	}
	return Span{Lo: &Limit{Op: LeastLoaded, Load: r}, Hi: &Limit{Op: GreatestLoaded, Load: r}}
}
