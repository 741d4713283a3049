package scev

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/ir"
)

func (e *Evolution) describePhi(phi *ir.Instr) (Expr, bool) {
	l := e.Func.Loops.Headed(phi.Block)
	if l == nil {
		return e.describeJoin(phi)
	}
	if e.Boxed[l] || e.Avoided[l.Header] || e.Func.Preheader(l) == nil {
		return Expr{}, false
	}
	start, next := e.Of(cfg.Incoming(phi, e.Func.Preheader(l))), cfg.Incoming(phi, l.Latches[0])

	// While the step is worked out, the PHI counts as data.
	mark := len(e.journal)
	guess := Expr{Poly: e.data(phi).Poly()}
	if phi.Typ.Kind == ir.Pointer {
		guess.Base = e.data(phi)
	}
	e.remember(memoKey{value: phi}, result{expr: guess})
	e.remember(memoKey{value: phi, linear: true}, result{expr: guess})
	x, ok := e.induction(phi, l, start, next)
	if !ok {
		x, ok = e.lagging(l, start, e.Of(next))
	}
	if ok || guess.Base != nil {
		e.forgetSince(mark)
	}
	return x, ok
}

// induction describes a PHI to which each iteration adds the same amount.
func (e *Evolution) induction(phi *ir.Instr, l *cfg.Loop, start Expr, next ir.Value) (Expr, bool) {
	step, ok := e.step(phi, next)
	if !ok || variesIn(step.Poly, l) || slices.ContainsFunc(step.Needs, func(n Need) bool { return n.variesIn(l) && !e.tightens(n, step.Needs, l) }) {
		return Expr{}, false
	}
	noWrap := ir.Attrs{"nsw", "nuw"}
	count := Expr{Poly: e.Counter(l).Poly(), signed: true, unsigned: true}
	x := arithmetic(ir.Add, start, arithmetic(ir.Mul, step, count, noWrap), noWrap)
	x.Base = start.Base
	if sub, ok := next.(*ir.Instr); ok && sub.Op == ir.Sub {
		if _, left := e.chunk(sub.Args[1]); left == phi {
			x.Premises = x.needing(x.Poly, Range{0, Huge})
		}
	}
	return x, true
}

// tightens reports whether a need that holds in one iteration of l held in all before: it is that
// something is not negative, from which a size is taken each time.
func (e *Evolution) tightens(n Need, others []Need, l *cfg.Loop) bool {
	counter := e.Counter(l)
	size := n.Poly.Coefficient(counter).Scale(-1)
	return n.If == nil && n.Range == Range{0, Huge} && !variesIn(n.Poly.Substitute(counter, Poly{}), l) && !variesIn(size, l) &&
		(size.Range().Lo >= 0 || slices.ContainsFunc(others, func(m Need) bool { return m.If == nil && m.Range.Lo >= 0 && m.Poly.Equal(size) }))
}

// lagging describes a PHI that holds the previous value of another induction.
func (e *Evolution) lagging(l *cfg.Loop, start, next Expr) (Expr, bool) {
	counter := e.Counter(l)
	slope := next.Coefficient(counter)
	first := next.Substitute(counter, Const(-1))
	if !first.Equal(start.Poly) || variesIn(first, l) || variesIn(slope, l) ||
		slices.ContainsFunc(next.Needs, func(n Need) bool { return n.variesIn(l) }) {
		return Expr{}, false
	}
	return Expr{
		Poly: next.Sub(slope), Premises: start.with(next.Premises), Base: start.Base, Scales: next.Scales,
		signed: start.signed && next.signed, unsigned: start.unsigned && next.unsigned,
	}, true
}

func variesIn(p Poly, l *cfg.Loop) bool {
	return !p.Static() || p.Has(func(a *Atom) bool { return a.Kind == Counter && l.Contains(a.Loop) })
}

func (n Need) variesIn(l *cfg.Loop) bool {
	return variesIn(n.Poly, l) || n.If != nil && !n.If.all(func(p Poly) bool { return !variesIn(p, l) })
}

// step describes by how much the value that a header PHI gets from the latch exceeds the PHI.
// The result is signed or unsigned if none of the additions wraps in that sense.
func (e *Evolution) step(phi *ir.Instr, next ir.Value) (Expr, bool) {
	w := stepWalker{e: e, phi: phi, loop: e.Func.Loops.Headed(phi.Block), fuel: maxStepWalk}
	return w.distance(next)
}

// maxStepWalk bounds the instructions that are visited for one step.
const maxStepWalk = 200

type stepWalker struct {
	e    *Evolution
	phi  *ir.Instr
	loop *cfg.Loop
	fuel int
}

// distance describes v minus the PHI.
func (w *stepWalker) distance(v ir.Value) (Expr, bool) {
	in, ok := v.(*ir.Instr)
	if w.fuel--; !ok || w.fuel < 0 || !w.e.Func.Loops.Holds(w.loop, in.Block) || !Describes(in.Typ) || w.e.bits(in) < w.e.bits(w.phi) {
		return Expr{}, false
	}
	switch in.Op {
	case ir.Phi:
		return w.throughPhi(in)
	case ir.Add, ir.Sub:
		for i := range 2 {
			if d, ok := w.distance(in.Args[i]); ok && (i == 0 || in.Op == ir.Add) {
				return arithmetic(in.Op, d, w.amount(in.Args[1-i]), in.Flags), true
			}
		}
	case ir.GetElementPtr:
		if d, ok := w.distance(in.Args[0]); ok {
			offset, ok := w.e.offset(in)
			return arithmetic(ir.Add, d, offset, nil), ok
		}
	case ir.BitCast, ir.Trunc, ir.SExt, ir.ZExt:
		d, ok := w.distance(in.Args[0])
		d.signed, d.unsigned = false, false
		return d, ok
	}
	return Expr{}, false
}

// amount describes what is added. Rust's inclusive ranges add the very condition on which they go on.
func (w *stepWalker) amount(v ir.Value) Expr {
	if size, left := w.e.chunk(v); left == w.phi {
		return w.e.asUnsigned(w.e.Of(size), w.e.bits(size))
	}
	if ext, ok := v.(*ir.Instr); ok && ext.Op == ir.ZExt && ext.Args[0].Type().Bits == 1 {
		latch := w.loop.Latches[0].Terminator()
		if latch.Op == ir.Br && len(latch.Targets) == 2 && implies(latch.Args[0], latch.Targets[0] == w.loop.Header, ext.Args[0], true) {
			return constant(1)
		}
	}
	return w.e.Of(v)
}

// implies reports whether the i1 fact has the wanted value whenever v has the value is.
func implies(v ir.Value, is bool, fact ir.Value, wanted bool) bool {
	if not, ok := fact.(*ir.Instr); ok && not.Op == ir.Xor && not.Args[1].Ref() == "true" && v != fact {
		return implies(v, is, not.Args[0], !wanted)
	}
	in, ok := v.(*ir.Instr)
	if v == fact || !ok {
		return v == fact && is == wanted
	}
	switch in.Op {
	case ir.And, ir.Or:
		return is == (in.Op == ir.And) && (implies(in.Args[0], is, fact, wanted) || implies(in.Args[1], is, fact, wanted))
	case ir.Select:
		short, long := in.Args[2], in.Args[1]
		if !is {
			short, long = long, short
		}
		n, constant := ir.IntValue(short)
		return constant && (n != 0) != is && (implies(in.Args[0], is, fact, wanted) || implies(long, is, fact, wanted))
	case ir.ICmp:
		opposite := map[string]string{"ult": "uge", "ugt": "ule", "slt": "sge", "sgt": "sle", "ne": "eq"}
		other, ok := fact.(*ir.Instr)
		return ok && is != wanted && other.Op == ir.ICmp && opposite[other.Pred] == in.Pred && slices.EqualFunc(in.Args, other.Args, ir.SameValue)
	}
	return false
}

func (w *stepWalker) throughPhi(phi *ir.Instr) (Expr, bool) {
	inner := w.e.Func.Loops.Headed(phi.Block)
	switch {
	case phi == w.phi:
		return constant(0), true
	case inner == nil && w.e.soleInput(phi) != nil:
		return w.distance(w.e.soleInput(phi))
	case inner == nil:
		return w.throughJoin(phi)
	case inner == w.loop, w.e.Boxed[inner], w.e.Func.Preheader(inner) == nil:
		return Expr{}, false
	}
	start, ok := w.distance(cfg.Incoming(phi, w.e.Func.Preheader(inner)))
	if !ok {
		return Expr{}, false
	}
	step, ok := w.e.step(phi, cfg.Incoming(phi, inner.Latches[0]))
	if !ok {
		return Expr{}, false
	}
	trips, ok := w.e.backEdges(inner)
	noWrap := ir.Attrs{"nsw", "nuw"}
	return arithmetic(ir.Add, start, arithmetic(ir.Mul, step, trips, noWrap), noWrap), ok
}

// throughJoin follows all inputs of a PHI. If they differ since a guard skips an empty loop,
// it takes that loop not to be empty.
func (w *stepWalker) throughJoin(phi *ir.Instr) (Expr, bool) {
	distances := make([]Expr, len(phi.Args))
	for i, v := range phi.Args {
		var ok bool
		if distances[i], ok = w.distance(v); !ok {
			return Expr{}, false
		}
	}
	d := distances[0]
	if !slices.ContainsFunc(distances, func(other Expr) bool { return !other.Equal(d.Poly) }) {
		for _, other := range distances {
			d = d.alike(other)
		}
		return d, true
	}
	longest := 0
	for i, other := range distances {
		if other.Degree() > distances[longest].Degree() {
			longest = i
		}
	}
	d, way := distances[longest], w.e.ways(phi)[longest]
	sizes, ok := positiveSizes(way.Cond)
	d.Premises = d.with(way.Premises, sizes)
	return d, ok && !d.IsConst()
}

// positiveSizes returns needs under which the guard of a loop holds.
func positiveSizes(c *Cond) (Premises, bool) {
	var p Premises
	switch {
	case !c.Invariant():
	case c.Op == NonNegative:
		return p.needing(c.A, Range{0, Huge}), true
	case c.Op == Not && c.Args[0].Op == Zero && c.Args[0].A.Atom() != nil:
		return p.needing(c.Args[0].A, Range{1, Huge}), true
	case c.Op == And:
		for _, arg := range c.Args {
			q, ok := positiveSizes(arg)
			if p = p.with(q); !ok {
				return p, false
			}
		}
		return p, true
	}
	return p, false
}

// backEdges describes how often a loop with one plain exit test goes round.
func (e *Evolution) backEdges(l *cfg.Loop) (Expr, bool) {
	exits := e.Func.Exits(l)
	if len(exits) != 1 || len(e.Func.Preds(exits[0])) != 1 {
		return Expr{}, false
	}
	from := e.Func.Preds(exits[0])[0]
	if e.Func.Loops.Of(from) != l || !e.Func.Dominates(from, l.Latches[0]) {
		return Expr{}, false
	}
	stay, counter := e.edge(from, exits).negate(), e.Counter(l)
	if !stay.Affine() && !stay.A.Coefficient(counter).IsConst() {
		stay = e.counted(stay, from)
	}
	// The loop goes on while gap is positive, or not zero.
	var gap Poly
	premises := Premises{Loads: stay.Loads}
	switch {
	case stay.Op == NonNegative:
		gap = stay.A.Plus(1)
	case stay.Op == Below:
		gap = stay.B.Sub(stay.A)
		premises = premises.needing(stay.A.Substitute(counter, Poly{}), Range{0, Huge})
	case stay.Op == Not && stay.Args[0].Op == Zero:
		if gap = stay.Args[0].A; gap.Coefficient(counter).Constant() > 0 {
			gap = gap.Scale(-1)
		}
	default:
		return Expr{}, false
	}
	slope, first := gap.Coefficient(counter), gap.Substitute(counter, Poly{})
	pace := -slope.Constant()
	if !slope.IsConst() || pace <= 0 || stay.Op == Below && !stay.B.Coefficient(counter).IsZero() {
		return Expr{}, false
	}
	trips, exact := first.Shrink(pace)
	if !exact {
		trips = e.divide(Floor, first.Plus(pace-1), pace)
	}
	// The needs of the test itself are checked where the loop is modelled.
	x := Expr{Poly: trips, Premises: premises.needing(trips, Range{0, Huge}), signed: true, unsigned: true}
	return x, exact || stay.Op != Not
}
