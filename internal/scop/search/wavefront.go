package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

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
