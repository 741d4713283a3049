package search

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// schedulerQuota bounds one call of isl's scheduler, which some dependences stall.
const schedulerQuota = 400_000

// tileTime runs several steps of an outer loop on one tile before it moves to the next. The tiles lean
// back with each step, so that what a step reads of the one before is done.
//
//	for t                          for T, I
//	  for i             ==>          for t in tile T
//	    a[i] = f(a[i-1], a[i+1])       for i with i + t in tile I
func tileTime(s *site, c *choice) {
	if !s.isCyclic() || s.hasParallelAxis() || s.strip > 0 || s.isSpent() {
		return
	}
	g, axes := s.g, s.axesOf(s.g)
	if len(axes) != 1 || !g.sweeps(axes[0]) || g.reverses(axes[0]) || !g.isStencil() {
		return
	}
	time, best := axes[0], s.choose()
	band := s.skewedBand(g, time)
	for _, cache := range s.costs.Caches {
		sizes := tileShape(len(band), cache/2/g.bytesPerPoint())
		if sizes == nil {
			continue
		}
		// A tile drifts with each step, and what drifts in is not in the cache.
		const mostSteps = 16
		d := s.draft()
		tiles := []string{d.tileAll(time, min(mostSteps, max(sizes[0]/2, 2)))}
		for i, size := range sizes {
			tiles = append(tiles, d.tileAll(band[i], size))
		}
		if d.order(tiles...); s.Threads {
			// The tiles on one diagonal are independent.
			d.do(moves.Skew{Loop: tiles[0], By: tiles[1], Factor: 1}).knowParallel(tiles[1])
		}
		best.offer(d.inside(len(tiles), g, sizes[0], func(s *site) *draft { return s.hoisted(time) }), margin)
	}
	c.offer(best.draft, margin)
}

// tileShape returns the sides of a tile of at most so many points whose rows are long, or nil if
// there is none. In three dimensions or more, rows are short enough to stay whole, and have no side.
func tileShape(rank int, points int64) []int64 {
	const row, leastSide, mostSide = 512, 16, 64
	if rank == 0 {
		return nil
	}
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

// isStencil reports whether the deepest statements depend only on near neighbours. That is much
// quicker to find out than that isl's scheduler has no band.
func (g *group) isStencil() bool {
	depth := len(g.deepest().Coords)
	return !slices.ContainsFunc(g.dependences, func(d *dependence) bool {
		if len(d.from.Coords) < depth || len(d.to.Coords) < depth {
			return false
		}
		for c := range depth {
			if math.IsInf(d.distance(d.from.Coords[c], d.to.Coords[c]).low, 0) {
				return true
			}
		}
		return false
	})
}

func (g *group) deepest() *statement {
	return slices.MaxFunc(g.statements(), func(x, y *statement) int { return len(x.Coords) - len(y.Coords) })
}

// sweeps reports whether each iteration of x goes over the same arrays again.
func (g *group) sweeps(x *axis) bool {
	return !g.anyRef(func(st *statement, r *cost.Ref) bool {
		return r.Write && r.Uses.Has(x.coords[st.index]) && len(r.Array.Sizes) == 0
	})
}

// bytesPerPoint sums the element sizes of the largest arrays.
func (g *group) bytesPerPoint() int64 {
	sizes, rank := map[string]int64{}, 0
	for _, piece := range g.pieces {
		for _, r := range piece.box.Refs {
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
func (n *nest) skewedBand(g *group, time *axis) []*axis {
	if g.banded {
		return g.band
	}
	g.banded = true
	var times isl.UnionMap
	found := false
	if len(g.outer) > 0 || len(g.pieces) > maxFused || !n.a.Try(schedulerQuota, func() {
		instances, dependences := n.a.UnionSet("{}"), n.a.UnionMap("{}")
		for _, piece := range g.pieces {
			instances = instances.Union(piece.domain.ToUnion())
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
		st := n.statements[slices.IndexFunc(n.statements, func(st *statement) bool { return st.Stmt.Name == m.TupleName(isl.In) })]
		for d, function := 0, m.ToPwMultiAff(); d < m.Dim(isl.Out); d++ {
			if d == len(members) {
				members = append(members, n.newAxis())
			}
			members[d].follow(n.a, st, function.PwAff(d).Pieces()[0].Value, time)
		}
	}
	deepest := g.deepest()
	for _, c := range g.free(deepest) {
		if i := slices.IndexFunc(members, func(x *axis) bool { return x.coords[deepest.index] == c && !g.reverses(x) }); i >= 0 {
			g.band = append(g.band, members[i])
		} else if c != time.coords[deepest.index] {
			g.band = nil
			break
		}
	}
	return g.band
}

// follow makes row, less its terms in the parameters, the function of st. It runs over the innermost
// coordinate in it that is not time.
func (x *axis) follow(a *isl.Arena, st *statement, row isl.Aff, time *axis) {
	rest, skew := row.AlignParams(st.params), make([]int64, len(st.Coords))
	sum := rest.DomainSpace().Constant(a.Int(0))
	for c, coord := range slices.Backward(st.Coords) {
		factor := rest.CoefficientVal(isl.In, c)
		rest, sum = rest.Sub(coord.ScaleVal(factor)), sum.Add(coord.ScaleVal(factor))
		skew[c] = int64(factor.Float())
		if skew[c] != 0 && c != time.coords[st.index] && x.coords[st.index] < 0 {
			x.coords[st.index] = c
		}
	}
	if x.skews == nil {
		x.skews = map[*statement][]int64{}
	}
	x.rows[st.index], x.shifts[st.index], x.skews[st] = sum, rest.ConstantVal().Float(), skew
}
