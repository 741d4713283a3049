package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

const (
	maxUnrolledCode  = 4 * maxCode
	minUnrolledTrips = 32
	// minSharedTrips is the least number of iterations, or sets of lanes, that threads share.
	minSharedTrips = 4
)

// finishing returns the moves that complete a tree inside the loops outer: threads, unrolling, and the
// word that a loop is parallel where LLVM or codegen has use for it.
func (n *nest) finishing(t *looptree.Tree, outer []*looptree.Loop, threads bool) []moves.Move {
	var all []moves.Move
	if l := t.Loop; l != nil {
		first := t.Pieces()[0]
		name := l.Rows[first.Index].Name
		add := func(action moves.Action) { all = append(all, moves.Move{Statement: first.Label, Action: action}) }
		switch {
		case !l.Parallel:
		case threads && (n.holdsLoop(t, 1) || n.ThreadsInnermost) && n.trips(t, outer) >= minSharedTrips:
			add(moves.Thread{Loop: name})
			threads = false
		case l.Vector < 2 && (l.Jam > 1 || !n.holdsLoop(t, cost.TinyLoop)):
			add(moves.Parallel{Loop: name})
		}
		if copies := n.unrolling(t, outer); copies > 1 {
			add(moves.Unroll{Loop: name, Copies: copies})
		}
		outer = append(slices.Clip(outer), l)
	}
	for _, child := range t.Children {
		all = append(all, n.finishing(child, outer, threads)...)
	}
	return all
}

// holdsLoop reports whether a loop inside t may have more than so many iterations.
func (n *nest) holdsLoop(t *looptree.Tree, iterations float64) bool {
	return t.Body().Any(func(inner *looptree.Tree) bool { return inner.Loop != nil && n.exceeds(inner, iterations) })
}

// exceeds reports whether the loop t may have more than so many iterations.
func (n *nest) exceeds(t *looptree.Tree, iterations float64) bool {
	return slices.ContainsFunc(t.Pieces(), func(p *looptree.Piece) bool {
		box, c := n.costs.Boxes[p.Index].Cut(p.Cut), t.Loop.Rows[p.Index].Coord
		return c >= 0 && (box.Extents[c] > iterations || box.Extents[c] > 1 && !box.Exact.Has(c))
	})
}

// trips returns the iterations that the loop t is expected to have.
func (n *nest) trips(t *looptree.Tree, outer []*looptree.Loop) float64 {
	most := 0.0
	for _, p := range t.Pieces() {
		if c := t.Loop.Rows[p.Index].Coord; c >= 0 {
			extent, _ := n.reachIn([]*looptree.Piece{p}, coordsOf(t.Loop), outer)
			most = max(most, min(extent, n.costs.Boxes[p.Index].Cut(p.Cut).Extents[c]))
		}
	}
	return most / float64(max(t.Loop.Tile, 1)*int64(t.Loop.Lanes()))
}

// unrolling returns the factor for a loop inside a register block, or 0.
func (n *nest) unrolling(t *looptree.Tree, outer []*looptree.Loop) int {
	band, body := t.Band()
	if body.Piece == nil || n.statements[body.Piece.Index].hints.NoUnroll {
		return 0
	}
	box := n.costs.Boxes[body.Piece.Index].Cut(body.Piece.Cut)
	copies, jammed, packed := 1, 0, 0
	for _, l := range outer {
		if packed += len(l.Pack); l.Jam > 1 {
			copies, jammed = copies*l.Jam, jammed+1
		}
	}
	if len(band) == 1 && n.trips(t, outer) >= minUnrolledTrips {
		// That spreads the address arithmetic over more work. Packed operands advance by constants already.
		const smallStatement, factor = 7, 4
		if jammed < 2 || packed > 1 || box.Size() > smallStatement {
			return 0
		}
		return factor
	}
	// With a small window of constant size unrolled, the rows of the block share their loads.
	taps := 1.0
	for _, l := range band {
		c := l.Rows[body.Piece.Index].Coord
		if l.Tile > 0 || l.Lanes() > 1 || !box.Exact.Has(c) || box.Extents[c] > cost.TinyLoop {
			return 0
		}
		taps *= box.Extents[c]
	}
	if copies == 1 || taps*float64(copies*box.Size()) > maxUnrolledCode {
		return 0
	}
	return int(n.trips(t, outer))
}
