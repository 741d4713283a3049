package search

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// maxSwept bounds the statements of one step, for each of which every loop over tiles gets bounds and conditions.
const maxSwept = 32

// tileTime runs several steps of an outer loop on one tile before it moves to the next. The tiles lean
// back with each step, so that what a step reads of the one before is done.
//
//	for t                          for T, I
//	  for i             ==>          for t in tile T
//	    a[i] = f(a[i-1], a[i+1])       for i with i + t in tile I
func tileTime(s *site, c *choice) {
	if !s.isCyclic() || s.hasParallelAxis() || s.strip > 0 {
		return
	}
	g, axes := s.g, s.axesOf(s.g)
	if len(axes) != 1 || !g.sweeps(axes[0]) || g.reverses(axes[0]) || len(g.outer) > 0 || len(g.pieces) > maxSwept {
		return
	}
	time, best := axes[0], s.choose()
	band := s.skewedBand(g, time)
	for _, cache := range s.costs.Caches {
		sizes := tileShape(len(band), len(g.heaviest().Anchor), cache/2/g.bytesPerPoint())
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

// tileShape returns the sides of a tile of at most so many points whose rows are long, or nil if there is
// none. It cuts the first dimensions of a grid, and the others stay whole.
func tileShape(cut, rank int, points int64) []int64 {
	const row, leastSide, mostSide = 512, 16, 64
	switch {
	case cut == 0:
		return nil
	case rank == 1:
		return []int64{powerOfTwo(max(points, 4))}
	}
	sides, length := cut, math.Pow(usualExtent(rank), float64(rank-cut))
	if cut == rank {
		sides, length = cut-1, row
	}
	for side := int64(mostSide); side >= leastSide; side /= 2 {
		if math.Pow(float64(side), float64(sides))*length <= float64(points) {
			return append(slices.Repeat([]int64{side}, sides), slices.Repeat([]int64{row}, cut-sides)...)
		}
	}
	return nil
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

// skewedBand returns axes that can be tiled together with time: one for each of the first dimensions of the
// grid. Rows stay whole in three dimensions or more, where they are short, and where they have borders.
func (n *nest) skewedBand(g *group, time *axis) []*axis {
	if g.banded {
		return g.band
	}
	g.banded = true
	rank := len(g.heaviest().Anchor)
	for d := range rank {
		borders := slices.ContainsFunc(g.pieces, func(p *piece) bool { return len(p.Anchor) > d && movers(p.Anchor[d]) == 0 })
		if d > 0 && (borders || d == rank-1 && rank > 2) {
			break
		}
		x := n.leaning(g, time, d)
		if x == nil {
			break
		}
		g.band = append(g.band, x)
	}
	return g.band
}

// leaning returns an axis along subscript d of the grid that leans just enough with time, and if need be with the
// rows, for no dependence to point backward. It returns nil if there is none.
func (n *nest) leaning(g *group, time *axis, d int) *axis {
	const mostLean = 8
	for _, byRow := range []int64{0, 1}[:min(d+1, 2)] {
		for lean := int64(1); lean <= mostLean; lean *= 2 {
			x, stages := n.newAxis(), g.stages(time)
			x.skews, x.edges = map[*statement][]int64{}, map[*statement]int{}
			for _, st := range g.statements() {
				if !x.follow(n.a, st, time, d, lean, stages, byRow) {
					return nil
				}
			}
			if x.coords[g.heaviest().index] < 0 {
				return nil
			}
			if slices.ContainsFunc(g.dependences, func(d *dependence) bool { return math.IsInf(x.distance(d).low, 0) }) {
				break
			}
			if x.delay(g) {
				return x
			}
		}
	}
	return nil
}

// stage returns the coordinate of a short loop just inside time that sweeps the grid again, as over two colours, or -1.
func (st *statement) stage(time *axis) int {
	c := time.coords[st.index] + 1
	if st.box.Exact.Has(c) && st.box.Extents[c] <= cost.TinyLoop && len(st.Anchor) > 0 && movers(st.Anchor[0])>>c > 1 && !movers(st.Anchor[0]).Has(c) {
		return c
	}
	return -1
}

// stages returns the most sweeps that a statement makes in one step.
func (g *group) stages(time *axis) int64 {
	most := 1.0
	for _, p := range g.pieces {
		if c := p.stage(time); c >= 0 {
			most = max(most, p.box.Extents[c])
		}
	}
	return int64(most)
}

// follow makes subscript d of its anchor the function of st, plus lean for each sweep and byRow for each row.
// It reports false unless that is a sum of coordinates.
func (x *axis) follow(a *isl.Arena, st *statement, time *axis, d int, lean, stages, byRow int64) bool {
	sum, skew := st.Coords[0].DomainSpace().Constant(a.Int(0)), make([]int64, len(st.Coords))
	if d < len(st.Anchor) {
		rest := st.Anchor[d]
		for c, coord := range slices.Backward(st.Coords) {
			factor := rest.CoefficientVal(isl.In, c)
			rest, skew[c] = rest.Sub(coord.ScaleVal(factor)), int64(factor.Float())
			if skew[c] != 0 && x.coords[st.index] < 0 {
				x.coords[st.index] = c
			}
		}
		switch {
		case movers(rest) != 0:
			return false
		case rest.IsCst():
			x.shifts[st.index] = rest.ConstantVal().Float()
		case x.coords[st.index] >= 0:
			return false
		default:
			sum, x.edges[st] = st.Anchor[d], d+1
		}
	}
	if c := x.coords[st.index]; c > 0 && c-1 != time.coords[st.index] {
		skew[c-1] += byRow
	}
	if c := st.stage(time); c >= 0 {
		skew[c] += lean
	}
	skew[time.coords[st.index]] += lean * stages
	for c, coord := range st.Coords {
		sum = sum.Add(coord.ScaleVal(a.Int(skew[c])))
	}
	x.rows[st.index], x.skews[st] = sum, skew
	return true
}

// delay shifts statements until no dependence points backward, and reports whether that ends.
func (x *axis) delay(g *group) bool {
	for range len(g.pieces) + 1 {
		settled := true
		for _, d := range g.dependences {
			if low := x.distance(d).low; low < 0 {
				x.shifts[d.to.index], settled = x.shifts[d.to.index]-low, false
			}
		}
		if settled {
			return true
		}
	}
	return false
}

// findAnchor notes where on a grid st works: at the subscripts of its access of most dimensions, a write if it can be.
func (st *statement) findAnchor(a *isl.Arena) {
	var best *cost.Ref
	for _, r := range st.box.Refs {
		if best == nil || r.Write && len(r.Coefs) > 0 && !best.Write || len(r.Coefs) > len(best.Coefs) && (r.Write || !best.Write || len(best.Coefs) == 0) {
			best = r
		}
	}
	for d := 0; best != nil && d < len(best.Coefs); d++ {
		cases := casesOf(a, st.touchOf(best), d)
		if len(cases) == 0 {
			break
		}
		st.Anchor = append(st.Anchor, usual(cases).AlignParams(st.params))
	}
}
