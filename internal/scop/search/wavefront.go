package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

// waveInLanes runs the rows of a recurrence in two dimensions in the lanes of vectors, as [spmd.Wave] describes.
func waveInLanes(s *site, c *choice) {
	l := s.start.Loop
	if l == nil || l.Source == nil || s.g.depth() != 2 || !s.isCyclic() || s.hasParallelAxis() || !s.costs.ExactVectors ||
		slices.ContainsFunc(s.outer, func(outer *looptree.Loop) bool { return outer.Lanes() > 1 }) {
		return
	}
	inner := s.g.subset(slices.DeleteFunc(slices.Clone(s.g.pieces), func(p *piece) bool { return len(s.g.free(p.statement)) < 2 }))
	lanes, r := inner.lanes(s.costs.VectorBytes), s.remainder(l, s.g.indices())
	// Where the inner loop carries nothing, it fills the lanes itself.
	if lanes < 2 || inner.size() > maxCode || !r.Touches(inner.heaviest().Stmt) ||
		!s.start.Body().Any(func(t *looptree.Tree) bool {
			return t.Loop != nil && !t.Loop.Parallel && len(s.remainder(t.Loop, indicesOf(t)).Ordered) > 0
		}) {
		return
	}
	if r.Wave == nil {
		r.Wave = s.findWave()
	}
	if r.Wave == nil {
		return
	}
	// Each tile would start with a row alone, and so end with nearly a whole wave of them.
	if _, rowsAbove := r.Wave.Reach(); s.strip > 0 && rowsAbove > 0 {
		return
	}
	const mostLanes = 32
	best, heaviest := s.choose(), s.g.heaviest()
	for width := lanes; width <= min(4*lanes, mostLanes) && s.strip%int64(width) == 0; width *= 2 {
		best.offer(s.draft().do(moves.Vectorize{Loop: l.Rows[heaviest.index].Name, Lanes: width, Ordered: true}), 1.02)
	}
	c.offer(best.draft, margin)
}

// findWave asks what codegen will ask of the site's first loop.
func (s *site) findWave() *spmd.Wave {
	model := *s.model
	model.Schedule = s.lowering().Schedule(looptree.Around(s.start, s.outer...))
	loop := model.Schedule.Leaves()[0].Loops[len(s.outer)]
	return spmd.FindWave(s.a, &model, loop, func(array *scop.Array) bool { return s.scalars[array] && array.Class == scop.Heap && s.g.writes(array) })
}

// wavefront jams the rows of an in-place sweep, each some columns behind the one before, so that their
// chains of operations overlap.
//
//	for i                                       for i by 4
//	  for j                             ==>       for d
//	    a[i][j] = f(a[i-1][j], a[i][j-1])           rows i .. i+3, at columns d - i, …
func wavefront(s *site, c *choice) {
	band, body := s.start.Band()
	if !s.isCyclic() || s.hasParallelAxis() || len(band) != 2 || body.HasLoop() || !s.g.mayJam() {
		return
	}
	// Steps in time over one row, which LLVM vectorizes, are for tileTime.
	if s.g.anyRef(func(st *statement, r *cost.Ref) bool {
		return r.Write && r.Uses != 0 && !r.Uses.Has(band[0].Rows[st.index].Coord) && len(s.remainder(band[1], s.g.indices()).Ordered) == 0
	}) {
		return
	}
	const maxLag = 3
	for lag := range int64(maxLag) {
		diagonal := s.newAxis()
		for _, st := range s.g.statements() {
			diagonal.rows[st.index] = st.Value(s.a, band[1].Rows[st.index].Value.Plus(lag, band[0].Rows[st.index].Value))
		}
		if slices.ContainsFunc(s.g.dependences, func(d *dependence) bool { return !d.commutes && diagonal.distance(d).low < 0 }) {
			continue
		}
		best := s.choose()
		for _, copies := range []int{2, 4, 6, 8} {
			if d := s.draft(); copies*s.g.size() <= maxCode {
				// One more column keeps a row from waiting for the one above within an iteration.
				rows, columns := d.nameOf(band[0]), d.nameOf(band[1])
				best.offer(d.do(moves.Skew{Loop: columns, By: rows, Factor: lag + 1}).jam(rows, copies), margin)
			}
		}
		c.offer(best.draft, margin)
		return
	}
}

func indicesOf(t *looptree.Tree) (indices []int) {
	for _, st := range t.Statements() {
		indices = append(indices, st.Index)
	}
	return indices
}
