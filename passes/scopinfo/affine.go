package scopinfo

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A frame is the space of the points at which something is evaluated: the counters of the region's
// loops down to loop, and after them one dimension for each extra atom.
type frame struct {
	loop  *cfg.Loop
	extra []*scev.Atom
}

// affine translates polynomials and conditions to isl, and names the parameters.
type affine struct {
	b *builder
	// atoms are the parameters in the order of the model's.
	atoms []*scev.Atom
	// wanted are the classes whose values the model uses, as parameters or otherwise.
	wanted []*scev.Class
	values map[atomIn]isl.PwAff
	ranges map[atomWithin]isl.Set
	// point is the space of no dimensions.
	point isl.Space
}

type atomIn struct {
	atom *scev.Atom
	loop *cfg.Loop
}

type atomWithin struct {
	atom *scev.Atom
	scev.Range
}

func newAffine(b *builder) *affine {
	return &affine{b: b, values: map[atomIn]isl.PwAff{}, ranges: map[atomWithin]isl.Set{}, point: b.a.Set("{ [] }").Space()}
}

func (f *affine) depth(l *cfg.Loop) int { return len(f.b.nest(l)) }

// space returns { [counters, extras] }.
func (f *affine) space(at frame) isl.Space {
	return f.point.AddDims(isl.Out, f.depth(at.loop)+len(at.extra))
}

// want notes the invariants that p needs ahead of the region.
func (f *affine) want(p scev.Poly) {
	p.Has(func(a *scev.Atom) bool {
		if a.Kind == scev.Param && !f.b.IsLocal(a) && !slices.Contains(f.wanted, a.Class) {
			f.wanted = append(f.wanted, a.Class)
		}
		return false
	})
}

// name returns the isl name of a parameter, which it adds to the model if it is new.
func (f *affine) name(a *scev.Atom) string {
	i := slices.Index(f.atoms, a)
	if i < 0 {
		i, f.atoms = len(f.atoms), append(f.atoms, a)
		f.want(a.Poly())
		f.b.scop.Params = append(f.b.scop.Params, &scop.Param{
			Name: "p" + strconv.Itoa(i), Label: f.b.label(a), Value: a.Class.Value, Unsigned: a.Unsigned,
		})
	}
	return f.b.scop.Params[i].Name
}

// involved returns the parameters on which a set depends.
func (f *affine) involved(s isl.Set) []*scev.Atom {
	return slices.DeleteFunc(slices.Clone(f.atoms), func(a *scev.Atom) bool {
		pos := s.FindDimByName(isl.Param, f.name(a))
		return pos < 0 || !s.InvolvesDims(isl.Param, pos, 1)
	})
}

// eliminate frees s of all constraints on the parameters that drop accepts.
func (f *affine) eliminate(s isl.Set, drop func(*scev.Atom) bool) isl.Set {
	for _, a := range f.involved(s) {
		if drop(a) {
			s = s.ProjectOut(isl.Param, s.FindDimByName(isl.Param, f.name(a)), 1)
		}
	}
	return s
}

// within returns the parameter values at which a lies in r.
func (f *affine) within(a *scev.Atom, r scev.Range) isl.Set {
	if s, known := f.ranges[atomWithin{a, r}]; known {
		return s
	}
	s := f.b.a.Set(isl.Text("[" + f.name(a) + "] -> { : }"))
	if r.Lo > -scev.Huge {
		s = s.LowerBoundVal(isl.Param, 0, f.b.a.Int(r.Lo))
	}
	if r.Hi < scev.Huge {
		s = s.UpperBoundVal(isl.Param, 0, f.b.a.Int(r.Hi))
	}
	f.ranges[atomWithin{a, r}] = s
	return s
}

// box returns the parameter values at which each of the atoms lies in its range.
func (f *affine) box(atoms []*scev.Atom, of func(*scev.Atom) scev.Range) isl.Set {
	s := f.b.a.Set("{ : }")
	for i, a := range atoms {
		if !slices.Contains(atoms[:i], a) {
			s = s.Intersect(f.within(a, of(a)))
		}
	}
	return s
}

// value returns p as a function on a frame. Apart from its extra atoms, p must be affine.
func (f *affine) value(p scev.Poly, at frame) isl.PwAff {
	space := f.space(at)
	sum := space.Constant(f.b.a.Int(p.Constant())).ToPwAff()
	for _, t := range p.Terms {
		if len(t.Atoms) == 0 {
			continue
		}
		var term isl.PwAff
		if i := slices.Index(at.extra, t.Atoms[0]); i >= 0 {
			term = space.Var(isl.Out, f.depth(at.loop)+i).ToPwAff()
		} else {
			term = f.atom(t.Atoms[0], at.loop).AddDims(isl.In, len(at.extra))
		}
		sum = sum.Add(term.ScaleVal(f.b.a.Int(t.Coef)))
	}
	return sum
}

func (f *affine) atom(a *scev.Atom, l *cfg.Loop) isl.PwAff {
	key := atomIn{a, l}
	if _, ok := f.values[key]; !ok {
		f.values[key] = f.translate(a, frame{loop: l})
	}
	return f.values[key]
}

func (f *affine) translate(a *scev.Atom, at frame) isl.PwAff {
	arg := func(i int) isl.PwAff { return f.value(a.Args[i], at) }
	switch a.Kind {
	case scev.Counter:
		if a.Loop.Contains(at.loop) {
			return f.space(at).Var(isl.Out, f.depth(a.Loop)-1).ToPwAff()
		}
		return f.lastIteration(a.Loop, at)
	case scev.Param:
		return f.space(at).AddDims(isl.Param, 1).SetDimName(isl.Param, 0, f.name(a)).Var(isl.Param, 0).ToPwAff()
	case scev.Min:
		return arg(0).Min(arg(1))
	case scev.Max:
		return arg(0).Max(arg(1))
	case scev.Floor:
		return arg(0).ScaleDownVal(f.b.a.Int(a.Divisor)).Floor()
	case scev.Quot:
		return arg(0).TdivQ(f.value(scev.Const(a.Divisor), at))
	}
	holds := f.set(a.Cond, at)
	return arg(0).IntersectDomain(holds).UnionAdd(arg(1).SubtractDomain(holds)).Coalesce()
}

// lastIteration returns the counter of l as code after the loop sees it.
func (f *affine) lastIteration(l *cfg.Loop, at frame) isl.PwAff {
	around := f.space(at).UniverseSet().ToMapDomain() // { Frame[] -> [counters around l] }
	for _, outer := range f.b.nest(l.Parent) {
		around = around.FlatRangeProduct(f.atom(f.b.Counter(outer), at.loop).ToMap())
	}
	depth := f.depth(l)
	runs := f.b.domains.levels[l].iterations.ToMapRange().MoveDims(isl.In, 0, isl.Out, 0, depth-1) // { [counters around l] -> [i] }
	return around.ApplyRange(runs).DimMax(0).Coalesce()
}

// set returns the points of a frame at which the affine condition c holds.
func (f *affine) set(c *scev.Cond, at frame) isl.Set {
	all := f.space(at).UniverseSet()
	switch c.Op {
	case scev.NonNegative:
		return f.nonNegative(c.A, at)
	case scev.Zero:
		return f.value(c.A, at).ZeroSet()
	case scev.Below:
		return f.nonNegative(c.A, at).Intersect(f.nonNegative(c.B.Sub(c.A).Plus(-1), at))
	case scev.Not:
		return all.Subtract(f.set(c.Args[0], at))
	case scev.And:
		for _, arg := range c.Args {
			all = all.Intersect(f.set(arg, at))
		}
		return all.Coalesce()
	}
	some := f.space(at).EmptySet()
	for _, arg := range c.Args {
		some = some.Union(f.set(arg, at))
	}
	return some.Coalesce()
}

// nonNegative returns the points at which p ≥ 0. A minimum in an upper bound gives two
// constraints rather than two pieces.
func (f *affine) nonNegative(p scev.Poly, at frame) isl.Set {
	either, or, needsBoth, ok := unfold(p, func(*scev.Atom) bool { return true })
	switch {
	case !ok:
		return f.value(p, at).NonnegSet()
	case needsBoth:
		return f.nonNegative(either, at).Intersect(f.nonNegative(or, at))
	}
	return f.nonNegative(either, at).Union(f.nonNegative(or, at))
}

// unfold replaces a minimum or maximum in p, if chosen accepts it, by each of its operands.
// Then p ≥ 0 holds if both results are ≥ 0, or unless needsBoth, if one is.
func unfold(p scev.Poly, chosen func(*scev.Atom) bool) (either, or scev.Poly, needsBoth, ok bool) {
	for _, t := range p.Terms {
		if len(t.Atoms) != 1 {
			continue
		}
		if a := t.Atoms[0]; (a.Kind == scev.Min || a.Kind == scev.Max) && chosen(a) {
			rest := p.Sub(t.Poly())
			either, or = rest.Add(a.Args[0].Scale(t.Coef)), rest.Add(a.Args[1].Scale(t.Coef))
			return either, or, (a.Kind == scev.Min) == (t.Coef > 0), !either.Overflow && !or.Overflow
		}
	}
	return p, p, false, false
}

// formula returns the computable p as an expression whose affine parts are given by leaf.
func formula(p scev.Poly, leaf func(scev.Poly) *scop.Expr) *scop.Expr {
	plain := p.Filter(func(t scev.Term) bool { return t.Poly().Affine() })
	var sum []*scop.Expr
	for _, t := range p.Sub(plain).Terms {
		var product []*scop.Expr
		if t.Coef != 1 {
			product = append(product, scop.Const(t.Coef))
		}
		for _, a := range t.Atoms {
			switch {
			case a.Affine:
				product = append(product, leaf(a.Poly()))
			case a.Kind == scev.Min:
				product = append(product, scop.Apply(scop.OpMin, formula(a.Args[0], leaf), formula(a.Args[1], leaf)))
			default:
				product = append(product, scop.Apply(scop.OpMax, formula(a.Args[0], leaf), formula(a.Args[1], leaf)))
			}
		}
		sum = append(sum, scop.Apply(scop.OpMul, product...))
	}
	switch {
	case !plain.IsConst():
		sum = append(sum, leaf(plain))
	case sum == nil, !plain.IsZero():
		sum = append(sum, scop.Const(plain.Constant()))
	}
	return scop.Apply(scop.OpAdd, sum...)
}

// invariant returns the formula of a computable polynomial in the parameters.
func (f *affine) invariant(p scev.Poly) *scop.Expr {
	return formula(p, func(part scev.Poly) *scop.Expr {
		if t := part.Terms[0]; len(part.Terms) == 1 && t.Atoms[0].Kind == scev.Param {
			param := scop.ParamExpr(f.name(t.Atoms[0]))
			if t.Coef == 1 {
				return param
			}
			return scop.Apply(scop.OpMul, scop.Const(t.Coef), param)
		}
		return scop.Affine(f.value(part, frame{loop: f.b.outer()}).ProjectDomainOnParams())
	})
}

// extreme returns a formula for the least or the greatest element of a set of one dimension, as op says.
// It is nil for an empty set.
func extreme(op scop.ExprOp, values isl.Set) *scop.Expr {
	values = values.RemoveDivs().Coalesce()
	var parts []isl.Set
	for _, part := range values.BasicSets() {
		parts = append(parts, part.ToSet())
	}
	// The bound of a part is arbitrary where that part is empty. With many parts, that is put up with.
	if len(parts) > 1 && len(parts) <= maxPieces && slices.ContainsFunc(parts, func(part isl.Set) bool { return !values.Params().IsSubset(part.Params()) }) {
		parts = []isl.Set{values}
	}
	var bounds []*scop.Expr
	for _, part := range parts {
		bound := part.DimMin
		if op == scop.OpMax {
			bound = part.DimMax
		}
		f := bound(0)
		if f.IsEmpty() {
			continue
		}
		e := scop.Affine(f.Coalesce().Gist(f.Domain()))
		if !slices.ContainsFunc(bounds, func(other *scop.Expr) bool { return other.Text == e.Text }) {
			bounds = append(bounds, e)
		}
	}
	if bounds == nil {
		return nil
	}
	return scop.Apply(op, bounds...)
}
