package schedule

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

const (
	// margin is the gain for which a more involved plan replaces a simpler one.
	margin = 1.06
	// maxGroups bounds the search: past that many, only the plain choices are tried.
	maxGroups = 400
	// maxFused is the most statements that are tried in one loop which the source has apart.
	maxFused = 16
	// idealCycles is what an instance takes in a register block.
	idealCycles = 0.15
	// codePerPercent is the instructions that are worth adding to save a hundredth of the ideal time.
	codePerPercent = 120
)

// A planner searches for the cheapest order of one SCoP.
type planner struct {
	a        *isl.Arena
	s        *scop.Scop
	context  isl.Set
	layout   *ir.Layout
	target   cost.Target
	settings pipeline.Settings

	origins []*origin
	// scalars are the arrays that stand for scalars of the source.
	scalars map[*scop.Array]bool
	// temporaries counts the statements that use each array that storage will contract.
	temporaries map[*scop.Array]int
	carried     map[carrier]bool
	axes        []*axis
	// pieces finds the instances that a work stands for.
	pieces  map[*cost.Work]piece
	works   map[piece]*cost.Work
	borders map[*cost.Nest]border
	groups  int
	// ideal is about the least time that the SCoP could take.
	ideal float64
}

// A view is the loops that have been chosen around a group.
type view struct {
	outer []*cost.Loop
	// strip is the size of the tiles that the group has been cut into, or 0. Only one loop is cut.
	strip int64
}

func (v view) inside(loops ...*cost.Loop) view {
	v.outer = slices.Concat(v.outer, loops)
	return v
}

// A choice keeps the cheapest of the plans that it is offered for one place.
type choice struct {
	p      *planner
	v      view
	best   *cost.Nest
	cycles float64
	// finish, unless nil, completes each plan before it is priced.
	finish func(*cost.Nest) *cost.Nest
}

func (p *planner) choose(v view) *choice { return &choice{p: p, v: v, cycles: math.Inf(1)} }

// offer takes n if it is faster by the given factor. It passes over nil.
func (c *choice) offer(n *cost.Nest, factor float64) bool {
	if n == nil {
		return false
	}
	if c.finish != nil {
		n = c.finish(n)
	}
	cycles := c.p.price(n, c.v)
	if cycles*factor >= c.cycles {
		return false
	}
	c.best, c.cycles = n, cycles
	return true
}

// price counts the size of the code too, so that what takes little time stays simple.
func (p *planner) price(n *cost.Nest, v view) float64 {
	return p.target.Cycles(cost.Around(n, v.outer...), p.temporaries, nil) + n.Code()/codePerPercent*p.ideal/100
}

// plan returns the cheapest order found for g.
func (p *planner) plan(g *group, v view) *cost.Nest {
	p.groups++
	c := p.choose(v)
	c.offer(p.source(g, v), 1)
	if c.cycles < p.ideal/50 || !slices.ContainsFunc(g.parts, func(part *part) bool { return len(g.free(part.origin)) > 0 }) {
		return c.best
	}
	if components := g.components(); len(components) > 1 {
		c.offer(p.distributed(g, components, v), margin)
	} else {
		c.offer(p.cyclic(g, v), margin)
	}
	return c.best
}

// distributed gives each component loops of its own, and then fuses neighbours where that pays.
func (p *planner) distributed(g *group, components [][]*part, v view) *cost.Nest {
	var clusters [][]*part
	var plans []*cost.Nest
	for _, parts := range components {
		clusters, plans = append(clusters, parts), append(plans, p.plan(g.subset(parts), v))
	}
	// Statements that use one temporary go first: it stays small only if all of them are fused.
	for _, array := range p.s.Arrays {
		uses := func(parts []*part) bool { return p.temporaries[array] > 0 && touchesArray(parts, array) }
		if first := slices.IndexFunc(clusters, uses); first >= 0 {
			last := len(clusters) - 1
			for !uses(clusters[last]) {
				last--
			}
			clusters, plans, _ = p.fuse(g, v, clusters, plans, first, last+1, thrift(array))
		}
	}
	for i := 0; i+1 < len(clusters); {
		fused := false
		if shareArray(clusters[i], clusters[i+1]) {
			clusters, plans, fused = p.fuse(g, v, clusters, plans, i, i+2, margin)
		}
		if !fused {
			i++
		}
	}
	return sequence(plans...)
}

// thrift returns the gain that fusion must bring to be chosen for a temporary. Keeping a large one
// small is worth a little time.
func thrift(temporary *scop.Array) float64 {
	if temporary.Rank() > 1 {
		return 0.95
	}
	return margin
}

// fuse replaces the clusters from first up to end by one, if that is cheaper by the factor.
func (p *planner) fuse(g *group, v view, clusters [][]*part, plans []*cost.Nest, first, end int, factor float64) ([][]*part, []*cost.Nest, bool) {
	parts := slices.Concat(clusters[first:end]...)
	if end-first < 2 {
		return clusters, plans, false
	}
	both, c := g.subset(parts), p.choose(v)
	c.offer(sequence(plans[first:end]...), 1)
	apart := c.best
	c.offer(p.source(both, v), 1)
	if len(parts) <= maxFused && p.groups < maxGroups && v.strip == 0 && c.cycles > p.ideal/20 {
		c.offer(p.fused(both, v), factor)
	}
	if c.best == apart {
		return clusters, plans, false
	}
	return slices.Replace(clusters, first, end, parts), slices.Replace(plans, first, end, c.best), true
}

// fused returns the best plan in which components share an outer loop, or tiles of one.
func (p *planner) fused(g *group, v view) *cost.Nest {
	if slices.ContainsFunc(p.axesOf(g), g.fallsApartAlong) {
		return nil
	}
	c := p.choose(v)
	c.offer(p.kernel(g, v), 1)
	for _, x := range p.axesOf(g) {
		c.offer(p.peeled(g, x, v), margin)
		if !slices.ContainsFunc(g.parts, func(part *part) bool { return len(g.free(part.origin)) > 1 }) {
			continue
		}
		for _, size := range []int64{8, 48, 384} {
			if tiles := x.tiles(size); p.extent(g, x, v) > 2*float64(size) {
				inner := v.inside(tiles)
				inner.strip = size
				c.offer(cost.Around(p.plan(g, inner), tiles), margin)
			}
		}
	}
	return c.best
}

// cyclic returns the best plan for parts that cannot be given separate loops.
func (p *planner) cyclic(g *group, v view) *cost.Nest {
	c := p.choose(v)
	c.offer(p.kernel(g, v), 1)
	_, _, perfect := chainOf(p.source(g, v))
	parallel := c.best != nil
	for _, x := range p.axesOf(g) {
		if (!perfect || !parallel) && (c.best == nil || p.groups < maxGroups) {
			c.offer(p.peeled(g, x, v), margin)
		}
	}
	if !parallel {
		c.offer(p.wavefront(g, v), margin)
	}
	if v.strip == 0 && p.groups < maxGroups {
		c.offer(p.blocked(g, v), margin)
		if !parallel {
			c.offer(p.timeTiled(g, v), margin)
		}
	}
	return c.best
}

// peeled makes x the outermost loop, and plans what is left.
func (p *planner) peeled(g *group, x *axis, v view) *cost.Nest {
	loop := x.loop()
	return cost.Around(p.plan(g.within(x), v.inside(loop)), loop)
}

// extent returns the most values that x takes within the loops of v.
func (p *planner) extent(g *group, x *axis, v view) float64 {
	extent, _ := p.reach(g, x.leads, v)
	return extent
}

// reach returns the most values of the leads within the loops of v, and whether that is a bound
// rather than a guess.
func (p *planner) reach(g *group, leads []int, v view) (extent float64, certain bool) {
	certain = true
	for _, part := range g.parts {
		lead := leads[part.index]
		if lead < 0 {
			continue
		}
		w := p.work(part, v)
		mine, bounded := w.Extents[lead], w.Exact.Has(lead) || part.cut != nil && part.cut.inside.Has(lead)
		for _, l := range v.outer {
			if l.Leads[part.index] == lead && (!bounded || float64(l.Tile) < mine) {
				mine, bounded = math.Max(float64(l.Tile), 1), true
			}
		}
		extent, certain = max(extent, mine), certain && bounded
	}
	return extent, certain
}

func touchesArray(parts []*part, array *scop.Array) bool {
	return slices.ContainsFunc(parts, func(p *part) bool {
		return slices.ContainsFunc(p.work.Refs, func(r *cost.Ref) bool { return r.Array == array })
	})
}

func writesArray(parts []*part, array *scop.Array) bool {
	return slices.ContainsFunc(parts, func(p *part) bool {
		return slices.ContainsFunc(p.work.Refs, func(r *cost.Ref) bool { return r.Write && r.Array == array })
	})
}

func shareArray(x, y []*part) bool {
	return slices.ContainsFunc(x, func(p *part) bool {
		return slices.ContainsFunc(p.work.Refs, func(r *cost.Ref) bool { return r.Uses != 0 && touchesArray(y, r.Array) })
	})
}
