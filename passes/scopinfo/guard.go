package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A guard gathers the assumptions of a model. All its sets are of parameter values.
//
// It keeps Assumed one conjunction, so that the model's sets stay simple. What does not fit that
// form becomes a check.
type guard struct {
	b *builder
	// facts hold whenever the region is entered.
	facts   isl.Set
	assumed isl.Set
	hazards []hazard
	// limits bounds the magnitude of parameters that could otherwise make something wrap around.
	limits map[*scev.Atom]int64
	// sizes are the parameters that lengthen a loop, and bounding all those in the bounds of one.
	sizes, bounding []*scev.Atom
	// proofs are the checks that control flow rests on.
	proofs []proof
	seen   map[string]bool
	// answers keeps those of possible, and texts those of the sets that firstTime has met.
	answers map[isl.Set]bool
	texts   map[isl.Set]isl.Text
	// context is where generated code runs; it is set by close.
	context isl.Set
}

// A hazard is a set of points at which the model would be wrong.
type hazard struct {
	place
	cause
	// excluded holds at least the parameter values for which there are such points.
	excluded isl.Set
}

func newGuard(b *builder) *guard {
	g := &guard{b: b, assumed: b.a.Set("{ : }"), limits: map[*scev.Atom]int64{}, seen: map[string]bool{}, answers: map[isl.Set]bool{}, texts: map[isl.Set]isl.Text{}}
	g.facts = b.factsAtEntry()
	for _, l := range b.Loops {
		g.noteSizes(b.domains.levels[l].iterations, b.affine.depth(l)-1)
	}
	return g
}

// assumeSizesPositive takes a size that was only tested for zero to be unsigned, and so not negative. So it does
// with one for whose negative values a loop has a case of its own, as one that tests at its end has.
func (g *guard) assumeSizesPositive() {
	for _, a := range g.sizes {
		splits := g.splitsLoop(a)
		if (splits || !g.possible(g.b.affine.within(a, scev.Range{}))) && g.possible(g.b.affine.within(a, scev.Range{Lo: 1, Hi: 1})) {
			top := g.b.placeOf(g.b.Region.Entry)
			g.bound(top, a.Poly(), 0, cause{scop.CheckWrap, g.b.text(a.Poly()) + " is not negative", nil})
			if splits {
				// Even if that is a fact, only what is assumed simplifies the domains.
				g.assumed = g.assumed.Intersect(g.b.affine.nonNegative(a.Poly(), top.frame).Params())
			}
		}
	}
}

// assumeSwappedEqual takes two sizes that a loop swaps with its buffers to be equal.
func (g *guard) assumeSwappedEqual() {
	b := g.b
	for _, l := range b.Loops {
		for _, phi := range cfg.Phis(l.Header) {
			other, _ := cfg.Incoming(phi, l.Latches[0]).(*ir.Instr)
			if other == nil || other.Op != ir.Phi || other.Block != l.Header || cfg.Incoming(other, l.Latches[0]) != phi {
				continue
			}
			sizeOf := func(phi *ir.Instr) int {
				return slices.IndexFunc(g.bounding, func(a *scev.Atom) bool { return a.Class.Value == cfg.Incoming(phi, b.Func.Preheader(l)) })
			}
			if x, y := sizeOf(phi), sizeOf(other); x >= 0 && y >= 0 {
				gap := g.bounding[x].Poly().Sub(g.bounding[y].Poly())
				g.assumed = g.assumed.Intersect(b.affine.nonNegative(gap, b.placeOf(b.Region.Entry).frame).Params())
			}
		}
	}
}

// splitsLoop reports whether the iterations of some loop are in several pieces only because a size may be negative.
func (g *guard) splitsLoop(size *scev.Atom) bool {
	return slices.ContainsFunc(g.b.Loops, func(l *cfg.Loop) bool {
		iterations := g.b.domains.levels[l].iterations
		return iterations.NBasicSet() > 1 && slices.Equal(g.b.affine.involved(iterations), []*scev.Atom{size}) &&
			iterations.IntersectParams(g.b.affine.within(size, scev.Range{Hi: scev.Huge})).Coalesce().NBasicSet() == 1
	})
}

func (g *guard) noteSizes(iterations isl.Set, dim int) {
	for _, part := range iterations.RemoveDivs().BasicSets() {
		for _, c := range part.Constraints() {
			if c.CoefficientVal(isl.Out, dim).Sgn() >= 0 {
				continue
			}
			bound := c.ToBasicSet().ToSet()
			for _, a := range g.b.affine.involved(bound) {
				g.bounding = append(g.bounding, a)
				if c.CoefficientVal(isl.Param, bound.FindDimByName(isl.Param, g.b.affine.name(a))).Sgn() > 0 && !isPointer(a) {
					g.sizes = append(g.sizes, a)
				}
			}
		}
	}
}

func isPointer(a *scev.Atom) bool { return a.Class.Value.Type().Kind == ir.Pointer }

// trust assumes the premises of a value that is used at a place.
func (g *guard) trust(at place, premises scev.Premises, user *ir.Instr) {
	for _, need := range premises.Needs {
		if !g.firstTime(at, need.Key()) {
			continue
		}
		where := at
		if need.If != nil {
			where.points = at.points.Intersect(g.b.affine.set(need.If, at.frame))
		}
		known, bare := need.Poly.Range(), need.Poly.Atom() != nil && need.Poly.Atom().Kind == scev.Param
		if known.Lo < need.Range.Lo || known.Lo == -scev.Huge && !bare {
			why := cause{scop.CheckWrap, g.b.text(need.Poly) + " does not wrap around", user}
			if need.Range.Lo == 0 {
				why.text = g.b.text(need.Poly) + " is not negative"
			}
			g.bound(where, need.Poly, need.Range.Lo, why)
		}
		if known.Hi > need.Range.Hi || known.Hi == scev.Huge && !bare {
			g.bound(where, need.Poly.Scale(-1), -need.Range.Hi, cause{scop.CheckWrap, g.b.text(need.Poly) + " does not wrap around", user})
		}
	}
}

func (g *guard) firstTime(at place, what string) bool {
	if g.texts[at.points] == "" {
		g.texts[at.points] = at.points.Text()
	}
	key := what + string(g.texts[at.points])
	seen := g.seen[key]
	g.seen[key] = true
	return !seen
}

// bound assumes that p ≥ least throughout a place.
func (g *guard) bound(at place, p scev.Poly, least int64, why cause) {
	if !p.Affine() {
		g.addProof(at, []scev.Poly{p}, g.atLeast(at, p, least), why)
		return
	}
	g.forbid(at, g.b.affine.value(p, at.frame).LTSet(g.b.affine.value(scev.Const(least), at.frame)), why)
}

// require assumes that c holds throughout a place.
func (g *guard) require(at place, c *scev.Cond, why cause) {
	switch {
	case c.Affine():
		g.forbid(at, g.b.affine.set(c.Negate(), at.frame), why)
	case c.Op == scev.And:
		for _, arg := range c.Args {
			g.require(at, arg, why)
		}
	default:
		g.addProof(at, c.Polys(), g.prove(at, c), why)
	}
}

// forbid assumes that a place has none of the given points.
func (g *guard) forbid(at place, points isl.Set, why cause) {
	runs := at.points
	at.points = runs.Intersect(points)
	for _, part := range at.points.Params().ComputeDivs().Coalesce().BasicSets() {
		bad := part.ToSet()
		if !g.possible(bad) || g.limitAway(bad) {
			continue
		}
		if !g.possible(bad.Intersect(g.assumed)) && at.control == nil {
			continue
		}
		excluded := g.widen(part, runs.Params())
		g.hazards = append(g.hazards, hazard{at, why, excluded})
		if allowed := excluded.Complement().Coalesce(); allowed.NBasicSet() == 1 && (at.ends != nil || allowed.RemoveDivs().IsSubset(allowed)) {
			g.assumed = g.assumed.Intersect(allowed)
		}
	}
}

// possible reports whether the region may be entered with one of these parameter values.
func (g *guard) possible(values isl.Set) bool {
	answer, known := g.answers[values]
	if !known {
		within := values.Intersect(g.facts)
		answer = !within.IsEmpty() && !within.IsDisjoint(g.b.affine.box(g.b.affine.involved(within), func(a *scev.Atom) scev.Range { return a.Range }))
		g.answers[values] = answer
	}
	return answer
}

// addressLimit is beyond the addresses that user code gets on any 64-bit system.
const addressLimit = 1 << 57

// limitAway excludes parameter values by a limit on their magnitude, if no ordinary size is among them.
func (g *guard) limitAway(bad isl.Set) bool {
	atoms := g.b.affine.involved(bad)
	limitOf := func(a *scev.Atom, limit int64) int64 {
		if isPointer(a) {
			return addressLimit
		}
		return limit
	}
	excludes := func(limit int64) bool {
		return !g.possible(bad.Intersect(g.b.affine.box(atoms, func(a *scev.Atom) scev.Range {
			return scev.Range{Lo: -limitOf(a, limit), Hi: limitOf(a, limit)}
		})))
	}
	limits := []int64{1 << 47, 1 << 40, 1 << 30, 1 << 27, 1 << 24}
	if !excludes(limits[len(limits)-1]) {
		return false
	}
	limit := limits[slices.IndexFunc(limits, excludes)]
	for _, a := range atoms {
		if l := limitOf(a, limit); (a.Range.Lo < -l || a.Range.Hi > l) && (g.limits[a] == 0 || l < g.limits[a]) {
			g.limits[a] = l
		}
	}
	return true
}

// limited returns the values that the limits allow for the parameters that include accepts.
func (g *guard) limited(include func(*scev.Atom) bool) isl.Set {
	atoms := slices.DeleteFunc(slices.Clone(g.b.affine.atoms), func(a *scev.Atom) bool { return g.limits[a] == 0 || !include(a) })
	return g.b.affine.box(atoms, func(a *scev.Atom) scev.Range { return scev.Range{Lo: -g.limits[a], Hi: g.limits[a]} })
}

// ordinarySize is a number of iterations under which nothing is lost by running the original.
const ordinarySize = 4

func (g *guard) ordinary() isl.Set {
	return g.b.affine.box(g.sizes, func(*scev.Atom) scev.Range { return scev.Range{Lo: ordinarySize, Hi: scev.Huge} })
}

func (g *guard) isFlag(a *scev.Atom) bool { return !slices.Contains(g.bounding, a) }

// widen drops from bad the constraints that merely say that loops run. So "m ≤ lda or there is just one row
// or the nest is empty" becomes "m ≤ lda".
func (g *guard) widen(bad isl.BasicSet, runs isl.Set) isl.Set {
	usual := g.b.affine.eliminate(runs, g.isFlag)
	if large := usual.Intersect(g.ordinary()); !large.IsDisjoint(bad.ToSet()) {
		usual = large
	}
	usual = usual.Intersect(g.facts)
	wide := g.b.a.Set("{ : }")
	// Only a set whose quotients are explicit has a list of constraints.
	explicit := bad.ToSet().ComputeDivs().BasicSets()
	if len(explicit) != 1 {
		return bad.ToSet()
	}
	for _, c := range explicit[0].Constraints() {
		if holds := c.ToBasicSet().ToSet(); !usual.IsSubset(holds) {
			wide = wide.Intersect(holds)
		}
	}
	if wide.PlainIsUniverse() {
		return bad.ToSet()
	}
	return wide
}

// close sets the model's Known and Assumed, and adds the checks for what they cannot say.
func (g *guard) close() error {
	s, f := g.b.scop, g.b.affine
	known := g.facts.RemoveDivs().UnshiftedSimpleHull().ToSet().Intersect(f.box(f.atoms, smallBounds))
	if exact := g.assumed.Intersect(g.facts).Coalesce(); exact.NBasicSet() == 1 {
		g.assumed = exact
	}
	g.context = known.Intersect(g.assumed).RemoveRedundancies()
	s.Known, s.Assumed = known.Text(), g.assumed.Gist(known).Text()
	var checks []scop.Check
	if len(g.limits) > 0 {
		all := g.limited(func(*scev.Atom) bool { return true })
		checks = append(checks, scop.Check{Kind: scop.CheckWrap, Text: "no size is so large that a subscript wraps around", Cond: scop.Holds(all)})
	}
	allowed := g.context
	var tested []hazard
	for _, h := range g.hazards {
		if g.possible(h.excluded.Intersect(allowed)) {
			tested = append(tested, h)
			checks = append(checks, scop.Check{Kind: h.kind, Text: h.text, Cond: scop.Holds(h.excluded.Complement())})
			if rest := allowed.Subtract(h.excluded).Coalesce(); rest.NBasicSet() <= maxPieces {
				allowed = rest
			}
		}
	}
	s.Checks = append(checks, s.Checks...)
	return g.checkUseful(tested)
}

// maxPieces bounds the sets that are kept only to simplify others.
const maxPieces = 8

// smallBounds keeps the bounds of a parameter's range that say more than the width of its type.
func smallBounds(a *scev.Atom) scev.Range {
	const small = 1 << 12
	r := a.Range
	if r.Lo < -small {
		r.Lo = -scev.Huge
	}
	if r.Hi > small {
		r.Hi = scev.Huge
	}
	return r
}

// checkUseful refuses a guard that never holds, or only if a loop that would usually run does not.
// The context implies all hazards but the tested ones.
func (g *guard) checkUseful(tested []hazard) error {
	b := g.b
	demands := []isl.Set{g.facts}
	someLoop := b.a.Set("{ : false }")
	for _, l := range b.Loops {
		runs := b.domain(l.Latches[0])
		someLoop = someLoop.Union(runs.Params())
		repeats := runs.LowerBoundInt(isl.Out, b.affine.depth(l)-1, 1).Params()
		if !slices.ContainsFunc(b.affine.involved(repeats), g.isFlag) && g.possible(repeats.Intersect(g.ordinary())) {
			demands = append(demands, repeats)
		}
	}
	if g.possible(someLoop) {
		demands[0] = someLoop.Coalesce()
	}
	for _, demand := range demands {
		if usual := demand.Intersect(g.context); g.possible(usual) && g.fatal(usual, tested) == nil {
			continue
		}
		if h := g.fatal(demand, g.hazards); h != nil {
			return h.refuse(detect.NeverHolds, "which is not so when the loops run")
		}
	}
	return nil
}

// fatal returns the hazard that excludes the last of some parameter values, or nil.
func (g *guard) fatal(values isl.Set, hazards []hazard) *hazard {
	for i, h := range hazards {
		rest := values.Subtract(h.excluded).Coalesce()
		if !g.possible(rest) {
			return &hazards[i]
		}
		if rest.NBasicSet() <= maxPieces {
			values = rest
		}
	}
	return nil
}

// simplify returns a set that equals s where generated code runs, in as few pieces as it can.
func (g *guard) simplify(s isl.Set) isl.Set {
	return s.IntersectParams(g.context).Coalesce().GistParams(g.context).RemoveRedundancies()
}
