package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// prefetchRows serves a jammed innermost loop n that walks along one row in each lane. No hardware prefetcher
// follows so many short streams, so it asks for the rows of the next vector, a few of them in each iteration.
func (g *generator) prefetchRows(n *nest.Node, at place, copies int) {
	if len(at.lanes) != 1 || at.width() == 1 || at.edge || !n.Loop.IsInnermost() {
		return
	}
	across := at.lanes[0]
	alone := place{names: at.names}
	var served []*scop.Array
	for _, site := range nest.Sites(n) {
		for i := range running(site) {
			c, plain := site.Plain(i)
			if !plain || c.Array.Class != scop.Original || c.Array.Rows != nil || slices.Contains(served, c.Array) {
				continue
			}
			along, _ := g.strideAlong(n.Loop, c, alone)
			down, near := g.strideAlong(across.loop, c, alone)
			bytes := along * int64(copies)
			if !g.isDense(along, c.Array.Elem) || near && max(down, -down) < 2*cacheLine || cacheLine%bytes != 0 {
				continue
			}
			served = append(served, c.Array)
			// A line lasts for period iterations, which take turns at the rows.
			period := cacheLine / bytes
			iteration, _ := g.Divide(at.names[n.Loop.Iterator], emit.Number(int64(copies)*n.Loop.Step), true)
			_, phase := g.Divide(iteration, emit.Number(period), true)
			first := g.Sum(at.names[across.loop.Iterator], g.Product(phase, emit.Number(across.loop.Step)))
			for row := 0; row < across.size(); row += int(period) {
				ahead := g.shifted(alone.bind(across.loop.Iterator, first), across, across.size()+row)
				g.Prefetch(g.laneAddress(g.locate(c, ahead), 0))
			}
		}
	}
}

// prefetchNext asks for the results of the next register block down, which lie in rows that no
// hardware prefetcher is following. They arrive while this block computes.
func (g *generator) prefetchNext(uses []use, at place) {
	if len(at.lanes) < 2 || at.edge {
		return
	}
	for one := range g.eachCopy(g.shifted(at, at.lanes[0], at.lanes[0].size())) {
		for _, u := range uses {
			if !u.access.IsWrite() || u.Array.Rows != nil {
				continue
			}
			c, across := g.locate(u.Case, one), one.lanes[len(one.lanes)-1]
			if across.current == 0 {
				g.Prefetch(g.Advance(c.base, c.offsets[0]))
			}
			if across.current%2 == 1 || across.current == across.count-1 || g.target.VectorBytes >= cacheLine {
				g.Prefetch(g.Advance(c.base, c.offsets[len(c.offsets)-1]))
			}
		}
	}
}
