package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A proof is a check that a condition which is not affine holds throughout a place.
type proof struct {
	control *ir.Block
	cond    *scop.Expr
	params  []*scev.Atom
	cause
}

func (g *guard) addProof(at place, about []scev.Poly, cond *scop.Expr, why cause) {
	runs := at.points.Params().Coalesce()
	if !g.possible(runs) {
		return
	}
	if idle := runs.Complement(); g.possible(idle) {
		cond = scop.Apply(scop.OpOr, scop.Holds(idle), cond)
	}
	if at.control != nil {
		params := g.b.affine.involved(at.points)
		for _, p := range about {
			params = append(params, paramsOf(p)...)
		}
		g.proofs = append(g.proofs, proof{at.control, cond, params, why})
	}
	g.check(cond, why)
}

func paramsOf(p scev.Poly) []*scev.Atom {
	var params []*scev.Atom
	p.Has(func(a *scev.Atom) bool {
		if a.Kind == scev.Param {
			params = append(params, a)
		}
		return false
	})
	return params
}

// check adds a test to the model, unless it is there already.
func (g *guard) check(cond *scop.Expr, why cause) {
	if key := cond.Key(); !g.seen[key] {
		g.seen[key] = true
		g.b.scop.Checks = append(g.b.scop.Checks, scop.Check{Kind: why.kind, Text: why.text, Cond: cond})
	}
}

// prove returns a formula that implies that the multilinear condition c holds throughout a place.
func (g *guard) prove(at place, c *scev.Cond) *scop.Expr {
	if c.Affine() {
		return scop.Holds(at.points.Subtract(g.b.affine.set(c, at.frame)).Params().Complement())
	}
	switch c.Op {
	case scev.NonNegative:
		return g.atLeast(at, c.A, 0)
	case scev.Zero:
		return scop.Apply(scop.OpAnd, g.atLeast(at, c.A, 0), g.atLeast(at, c.A.Scale(-1), 0))
	case scev.Below:
		return scop.Apply(scop.OpAnd, g.atLeast(at, c.A, 0), g.atLeast(at, c.B.Sub(c.A), 1))
	case scev.Not:
		inner := c.Args[0]
		if inner.Op == scev.Zero {
			return scop.Apply(scop.OpOr, g.atLeast(at, inner.A.Scale(-1), 1), g.atLeast(at, inner.A, 1))
		}
		return scop.Apply(scop.OpOr, g.atLeast(at, inner.A.Sub(inner.B), 0), g.atLeast(at, inner.A.Scale(-1), 1))
	}
	args := make([]*scop.Expr, len(c.Args))
	for i, arg := range c.Args {
		args[i] = g.prove(at, arg)
	}
	if c.Op == scev.And {
		return scop.Apply(scop.OpAnd, args...)
	}
	return scop.Apply(scop.OpOr, args...)
}

// atLeast returns a formula that implies that the multilinear p is at least that much throughout a place.
func (g *guard) atLeast(at place, p scev.Poly, least int64) *scop.Expr {
	if p.Overflow {
		return scop.Holds(g.b.a.Set("{ : false }"))
	}
	return scop.Apply(scop.OpLE, scop.Const(least), g.lowerBound(at, p))
}

// lowerBound returns a formula that is at most the multilinear p throughout a place. It bounds p at the
// corners of a box around the place.
func (g *guard) lowerBound(at place, p scev.Poly) *scop.Expr {
	if either, or, needsBoth, ok := unfold(p, func(a *scev.Atom) bool { return !a.Affine && a.Varies }); ok {
		op := scop.OpMax
		if needsBoth {
			op = scop.OpMin
		}
		return scop.Apply(op, g.lowerBound(at, either), g.lowerBound(at, or))
	}
	fixed := p.Filter(func(t scev.Term) bool { return t.Poly().Invariant() })
	moving := p.Sub(fixed)
	// A box in rows and columns suits triangles; one in the counters suits rows such as n - 2.
	boxes := [][]product{byMonomial(moving)}
	if other := byCounter(moving); slices.ContainsFunc(other, func(p product) bool { return len(p.factor.Terms) > 1 }) {
		boxes = append(boxes, other)
	}
	var bounds []*scop.Expr
	for _, products := range boxes {
		sum := []*scop.Expr{g.b.affine.invariant(fixed)}
		for _, p := range products {
			sum = append(sum, g.least(at, p))
		}
		bounds = append(bounds, scop.Apply(scop.OpAdd, sum...))
	}
	return scop.Apply(scop.OpMax, bounds...)
}

// A product is an invariant factor times an affine index.
type product struct{ factor, index scev.Poly }

func varying(t scev.Term) *scev.Atom {
	if i := slices.IndexFunc(t.Atoms, func(a *scev.Atom) bool { return a.Varies }); i >= 0 {
		return t.Atoms[i]
	}
	return nil
}

func byMonomial(p scev.Poly) []product {
	var products []product
	for _, t := range p.Terms {
		index := scev.Term{Coef: t.Coef, Atoms: []*scev.Atom{varying(t)}}
		factor, _ := t.Over(index)
		if i := slices.IndexFunc(products, func(p product) bool { return p.factor.Equal(factor.Poly()) }); i >= 0 {
			products[i].index = products[i].index.Add(index.Poly())
		} else {
			products = append(products, product{factor.Poly(), index.Poly()})
		}
	}
	return products
}

func byCounter(p scev.Poly) []product {
	var products []product
	for _, a := range p.Factors() {
		if a.Varies {
			products = append(products, product{p.Coefficient(a), a.Poly()})
		}
	}
	return products
}

// least returns a formula for the least value of a product in a place.
func (g *guard) least(at place, p product) *scop.Expr {
	values := g.b.values(at, p.index)
	lo, hi := extreme(scop.OpMin, values), extreme(scop.OpMax, values)
	switch factor := g.b.affine.invariant(p.factor); {
	case lo == nil:
		return scop.Const(0)
	case p.factor.Equal(scev.Const(1)):
		return lo
	case p.factor.Range().Lo >= 0:
		return scop.Apply(scop.OpMul, factor, lo)
	default:
		return scop.Apply(scop.OpMin, scop.Apply(scop.OpMul, factor, lo), scop.Apply(scop.OpMul, factor, hi))
	}
}

// withoutImplied returns the premises of a bounds check but for that the subscript fits its type,
// which follows if the check is proved.
func withoutImplied(t scev.Test) scev.Premises {
	needs := slices.DeleteFunc(slices.Clone(t.Needs), func(n scev.Need) bool {
		return t.Op == scev.Below && n.Poly.Equal(t.A) && n.Range == scev.SignedRange(64)
	})
	return scev.Premises{Needs: needs, Loads: t.Loads}
}
