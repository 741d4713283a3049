package schedule

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// schedulerQuota bounds one call of isl's scheduler, which some dependences stall.
const schedulerQuota = 400_000

// wavefront jams rows of an in-place sweep, each some columns behind the one before, so that their
// chains of operations overlap. It returns nil unless g is such a nest of two loops.
func (p *planner) wavefront(g *group, v view) *cost.Nest {
	loops, body, perfect := chainOf(p.source(g, v))
	if !perfect || len(loops) != 2 || slices.ContainsFunc(g.parts, func(part *part) bool { return part.hints.NoJam }) {
		return nil
	}
	rows, columns := p.axes[loops[0].Axis], p.axes[loops[1].Axis]
	skewed := func(lag int64) *axis {
		x := p.newAxis()
		x.leads = columns.leads
		for _, o := range g.origins() {
			x.rows[o.index] = columns.at(o).Add(rows.at(o).ScaleVal(p.a.Int(lag)))
		}
		return x
	}
	const maxLag = 3
	for lag := range int64(maxLag) {
		if g.reverses(skewed(lag)) {
			continue
		}
		// One more column keeps a row from waiting for the one above within an iteration.
		x, c, size := skewed(lag+1), p.choose(v), 0
		for _, part := range g.parts {
			size += part.work.Size()
		}
		for _, jam := range []int{2, 4, 6, 8} {
			if jam*size <= maxCode {
				c.offer(cost.Around(body, inLanes(loops[0], 0, jam), x.loop()), margin)
			}
		}
		return c.best
	}
	return nil
}

// timeTiled runs several steps of an outer loop on one tile before it moves to the next. The loops
// inside a tile are those of a single step. It returns nil if no skew makes that legal.
func (p *planner) timeTiled(g *group, v view) *cost.Nest {
	axes := p.axesOf(g)
	if len(axes) != 1 || !g.sweeps(axes[0]) || g.reverses(axes[0]) || !g.isStencil() {
		return nil
	}
	band := p.skewedBand(g, axes[0])
	if len(band) == 0 {
		return nil
	}
	time, c := axes[0], p.choose(v)
	for _, cache := range p.target.Caches {
		steps, sizes := int64(16), tileShape(len(band), cache/2/g.bytesPerPoint())
		if sizes == nil {
			continue
		}
		// A tile drifts with each step, and what drifts in is not in the cache.
		steps = min(steps, max(sizes[0]/2, 2))
		loops := []*cost.Loop{time.tiles(steps)}
		for d, size := range sizes {
			loops = append(loops, band[d].tiles(size))
		}
		if p.settings.Parallel {
			loops = p.diagonal(g, loops)
		}
		inner := v.inside(loops...)
		inner.strip = sizes[0]
		c.offer(cost.Around(p.peeled(g, time, inner), loops...), margin)
	}
	return c.best
}

// tileShape returns the sides of a tile of at most so many points whose rows are long, or nil if
// there is none. In three dimensions or more, rows are short enough to stay whole, and have no side.
func tileShape(rank int, points int64) []int64 {
	const row, leastSide, mostSide = 512, 16, 64
	if rank == 1 {
		return []int64{powerOfTwo(max(points, 4))}
	}
	length := min(row, usualExtent(rank))
	for side := int64(mostSide); side >= leastSide; side /= 2 {
		switch {
		case math.Pow(float64(side), float64(rank-1))*length > float64(points):
		case rank == 2:
			return []int64{side, row}
		default:
			return slices.Repeat([]int64{side}, rank-1)
		}
	}
	return nil
}

// diagonal turns the first two loops over tiles into a wavefront, whose tiles threads can share.
func (p *planner) diagonal(g *group, loops []*cost.Loop) []*cost.Loop {
	wave := p.newAxis()
	for _, o := range g.origins() {
		wave.rows[o.index] = p.time(loops[0], o).Add(p.time(loops[1], o))
	}
	shared := *loops[1]
	shared.Parallel = true
	sweep := wave.loop()
	sweep.Leads, sweep.Tile, wave.tiled = loops[0].Leads, loops[0].Tile, true
	return slices.Concat([]*cost.Loop{sweep, &shared}, loops[2:])
}

// reverses reports whether some dependence, even one that commutes, points backward along x.
func (g *group) reverses(x *axis) bool {
	return slices.ContainsFunc(g.dependences, func(d *dependence) bool { return x.distance(d).low < 0 })
}

// isStencil reports whether the deepest statements depend only on near neighbours. That is much
// quicker to find out than that isl's scheduler has no band.
func (g *group) isStencil() bool {
	depth := len(g.deepest().coords)
	return !slices.ContainsFunc(g.dependences, func(d *dependence) bool {
		if len(d.from.coords) < depth || len(d.to.coords) < depth {
			return false
		}
		for c := range depth {
			if math.IsInf(d.distance(d.from.coords[c], d.to.coords[c]).low, 0) {
				return true
			}
		}
		return false
	})
}

func (g *group) deepest() *origin {
	return slices.MaxFunc(g.origins(), func(x, y *origin) int { return len(x.coords) - len(y.coords) })
}

// sweeps reports whether each iteration of x goes over the same arrays again.
func (g *group) sweeps(x *axis) bool {
	return !slices.ContainsFunc(g.parts, func(part *part) bool {
		return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool {
			return r.Write && r.Uses.Has(x.leads[part.index]) && len(r.Array.Sizes) == 0
		})
	})
}

// bytesPerPoint sums the element sizes of the largest arrays.
func (g *group) bytesPerPoint() int64 {
	sizes, rank := map[string]int64{}, 0
	for _, part := range g.parts {
		for _, r := range part.work.Refs {
			if len(r.Array.Strides) > rank {
				rank = len(r.Array.Strides)
				clear(sizes)
			}
			if len(r.Array.Strides) == rank {
				sizes[r.Array.Name] = int64(r.Pitch)
			}
		}
	}
	total := int64(0)
	for _, size := range sizes {
		total += size
	}
	return max(total, 1)
}

// skewedBand asks isl's scheduler for axes that can be tiled together with time: one for each other
// free coordinate of the deepest statement.
func (p *planner) skewedBand(g *group, time *axis) []*axis {
	if g.banded {
		return g.band
	}
	g.banded = true
	var times isl.UnionMap
	found := false
	if len(g.outer) > 0 || len(g.parts) > maxFused || !p.a.Try(schedulerQuota, func() {
		instances, dependences := p.a.UnionSet("{}"), p.a.UnionMap("{}")
		for _, part := range g.parts {
			instances = instances.Union(part.domain.ToUnion())
		}
		for _, d := range g.dependences {
			// Without the bounds of the loops there are more pairs, but far fewer constraints.
			dependences = dependences.Union(d.pairs.GistDomain(d.from.domain).GistRange(d.to.domain).Coalesce().ToUnion())
		}
		times, found = isl.OutermostBand(instances, dependences)
	}) || !found {
		return nil
	}
	var members []*axis
	for _, m := range times.Maps() {
		o := p.origins[slices.IndexFunc(p.origins, func(o *origin) bool { return o.Stmt.Name == m.TupleName(isl.In) })]
		for d, function := 0, m.ToPwMultiAff(); d < m.Dim(isl.Out); d++ {
			if d == len(members) {
				members = append(members, p.newAxis())
			}
			members[d].follow(o, function.PwAff(d).Pieces()[0].Value, time)
		}
	}
	deepest := g.deepest()
	for _, c := range g.free(deepest) {
		if i := slices.IndexFunc(members, func(x *axis) bool { return x.leads[deepest.index] == c }); i >= 0 {
			g.band = append(g.band, members[i])
		} else if c != time.leads[deepest.index] {
			g.band = nil
			break
		}
	}
	return g.band
}

// follow makes row the function of o, led by the innermost coordinate in it that is not time.
func (x *axis) follow(o *origin, row isl.Aff, time *axis) {
	x.rows[o.index] = row.AlignParams(o.params)
	for c := range o.coords {
		if c != time.leads[o.index] && row.InvolvesDims(isl.In, c, 1) {
			x.leads[o.index] = c
		}
	}
}
