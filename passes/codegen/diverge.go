package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// loop runs n. Where its bounds differ among the lanes, as in a triangle or a skewed nest, they go
// in step through the range that all have, and take turns before and after it.
func (g *generator) loop(n *nest.Node, at place) {
	l := n.Loop
	bounds := func(at place) (first, last emit.Int) { return g.Eval(l.First, at.names), g.Eval(l.Last, at.names) }
	differing := at.differing(l.First, l.Last)
	if len(differing) == 0 {
		first, last := bounds(at)
		g.iterate(n, at, first, last)
		return
	}
	if l.Step != 1 || !at.decidedAtEnds(l.First, isl.OpMax) || !at.decidedAtEnds(l.Last, isl.OpMin) {
		g.takeTurns(at, differing, l.Depth, func(at place) { g.loop(n, at) })
		return
	}
	first, last := bounds(at)
	for _, corner := range g.corners(at, differing) {
		from, to := bounds(corner)
		first, last = g.Max(first, from), g.Min(last, to)
	}
	if len(at.differing(l.First)) > 0 {
		g.takeTurns(at, differing, l.Depth, func(at place) {
			from, to := bounds(at)
			g.iterate(n, at, from, g.Min(to, g.Sum(first, emit.Number(-1))))
		})
	}
	g.iterate(n, at, first, last)
	if len(at.differing(l.Last)) > 0 {
		g.takeTurns(at, differing, l.Depth, func(at place) {
			_, to := bounds(at)
			g.iterate(n, at, g.Max(first, g.Sum(last, emit.Number(1))), to)
		})
	}
}

// condition runs n. Lanes that may disagree on it stay in step if it holds for all, and else take turns.
func (g *generator) condition(n *nest.Node, at place) {
	differing := at.differing(n.If)
	if len(differing) == 0 {
		g.If(g.Holds(n.If, at.names), func() { g.nodes(n.Body, at) }, func() { g.nodes(n.Else, at) })
		return
	}
	g.If(g.holdsInAll(n.If, at), func() { g.nodes(n.Body, at) }, func() {
		g.takeTurns(at, differing, anyDepth, func(at place) { g.condition(n, at) })
	})
}

// holdsInAll returns a test that implies e in every lane, such as i < j or i > j at both ends for i ≠ j.
func (g *generator) holdsInAll(e *isl.Expr, at place) ir.Value {
	all := emit.Truth(true)
	switch {
	case at.decidedAtEnds(e, isl.OpAnd):
		for _, corner := range g.corners(at, at.differing(e)) {
			all = g.And(all, g.Holds(e, corner.names))
		}
	case e.Op == isl.OpAnd:
		for _, arg := range e.Args {
			all = g.And(all, g.holdsInAll(arg, at))
		}
	case e.Op == isl.OpOr:
		all = emit.Truth(false)
		for _, arg := range e.Args {
			all = g.Or(all, g.holdsInAll(arg, at))
		}
	default:
		return emit.Truth(false)
	}
	return all
}

// anyDepth is the depth of a turn that may end inside any loop.
const anyDepth = 1 << 30

// differing returns the indices of the lanes in step among which one of exprs differs.
func (p place) differing(exprs ...*isl.Expr) []int {
	var indices []int
	for i, l := range p.lanes {
		if l.turn == nil && nest.Mentions(l.loop.Iterator, exprs...) {
			indices = append(indices, i)
		}
	}
	return indices
}

// decidedAtEnds reports whether op over the value of e in all lanes can be had from the corners.
func (p place) decidedAtEnds(e *isl.Expr, op isl.Op) bool {
	return !slices.ContainsFunc(p.differing(e), func(i int) bool {
		return !nest.ExtremeAtEnds(e, p.lanes[i].loop.Iterator, op)
	})
}

// corners returns the places of each combination of first and last lanes.
func (g *generator) corners(at place, indices []int) []place {
	corners := []place{at}
	for _, i := range indices {
		l := at.lanes[i]
		for _, corner := range corners {
			corners = append(corners, corner.bind(l.loop.Iterator, g.finalLane(at, l)))
		}
	}
	return corners
}

// finalLane returns the iterator of l in its last lane, or with a mask, a bound on it.
func (g *generator) finalLane(at place, l lanes) emit.Int {
	final := g.shifted(at, l, l.size()-1).names[l.loop.Iterator]
	if l.mask != nil {
		return g.Min(final, l.last)
	}
	return final
}

// takeTurns runs body once for each of the lanes at indices, while the other lanes stay in step.
func (g *generator) takeTurns(at place, indices []int, depth int, body func(place)) {
	if len(indices) == 0 {
		body(at)
		return
	}
	l := at.lanes[indices[0]]
	first, step := at.names[l.loop.Iterator], emit.Number(l.loop.Step)
	hints := []string{g.hint("isvectorized", "i32 1"), g.hint("unroll.disable", "")}
	g.Loop(first, g.finalLane(at, l), l.loop.Step, hints, func(i emit.Int) {
		g.laneSets++
		alone := at.bind(l.loop.Iterator, i)
		alone.lanes, alone.edge = slices.Clone(at.lanes), true
		lane, _ := g.Divide(g.Difference(i, first), step, true)
		alone.lanes[indices[0]].turn = &turn{lane, g.laneSets, depth}
		g.takeTurns(alone, indices[1:], depth, body)
	})
}
