package cost

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

// routeOf returns that of an access in the body's wave. Statements beside the inner loops have none.
func (b *body) routeOf(r *Ref) (route spmd.Route, inner bool) {
	w := b.remainder.Wave
	for _, row := range w.Rows {
		if i := slices.IndexFunc(row, func(st *scop.Stmt) bool { return st.Body.Blocks[0] == b.entry }); i >= 0 {
			return w.Routes[i][r.Access], true
		}
	}
	return route, false
}

// waveTransfers is transfers for one step of a wave.
func (b *body) waveTransfers(r *Ref) (memory, shuffles float64, special bool) {
	route, inner := b.routeOf(r)
	if !inner || b.inner < 0 {
		return 0, 0, false
	}
	lanes, rows := b.width*b.registers, float64(route.Rows)
	switch {
	case route.Via == spmd.Passed || route.Via == spmd.Overwritten:
		return rows, 2 * rows, true
	case route.Via != spmd.Memory || !b.moves(r.Uses):
		return 0, 0, true
	case !r.Uses.Has(b.vector) && r.Step(b.levels[b.inner].coord) == r.Bytes && b.remainder.Wave.Lag == 1:
		// The lanes lie side by side, but backward.
		return b.registers, b.registers, true
	case r.Gathered != 0 || r.masked != 0 || !r.Uses.Has(b.vector):
		return lanes, 2.5 * lanes, true
	}
	piece := min(max(PieceBytes/r.Bytes, 1), 4)
	return lanes / piece, lanes/piece + b.registers*math.Log2(piece), true
}

// waveChain returns the cycles that a step of a wave waits for the one before.
func (b *body) waveChain() (longest float64) {
	// A value goes through all registers before it is shuffled again.
	acrossLanes := 8 / b.registers
	for _, r := range b.Refs {
		switch route, _ := b.routeOf(r); {
		case r.Write:
		case route.Via == spmd.Own || route.Via == spmd.Extreme:
			longest = max(longest, r.latency)
		case route.Via == spmd.Passed:
			longest = max(longest, (r.latency+acrossLanes*min(float64(route.Rows), 1))/max(float64(b.remainder.Wave.Steps(route)), 1))
		}
	}
	return longest
}

// waveRamps returns the share of the instances that run in turns, at the ends of their rows or in the last rows.
func (b *body) waveRamps() float64 {
	// What it takes to fill and to empty the registers counts as so many columns.
	const turning = 16
	lanes := b.width * b.registers
	return min((lanes*float64(b.remainder.Wave.Lag)+turning)/b.levels[b.inner].extent+lanes/2/max(b.extents[b.vector], 1), 1)
}

// holdsRows reports whether the loop at a level lies right around a loop of the source, as that of a wave does.
func (at level) holdsRows(i int) bool {
	return at.Source != nil && slices.ContainsFunc(at.node.leaves, func(l *leaf) bool {
		return len(l.levels) == i+2 && l.levels[i+1].Source != nil && l.levels[i+1].Source.Depth == at.Source.Depth+1
	})
}
