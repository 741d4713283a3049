package schedule

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
)

// maxCode bounds the instructions of the copies in one register block.
const maxCode = 320

// A kernel is a group with parallel axes. Those can go anywhere among its other loops, the core,
// which keeps the order of the source. So every sum keeps the order of its terms.
type kernel struct {
	*planner
	g *group
	v view
	// parallel is sorted with the axis of the longest strides first.
	parallel []*axis
	core     *cost.Nest
	// loops and body are the core if it is a perfect nest.
	loops   []*cost.Loop
	body    *cost.Nest
	perfect bool
	// width is the number of lanes in a vector, or 0; size is the instructions of one copy.
	width, size int
	mayJam      bool
}

// kernel returns the best way to run the parallel axes of g, or nil if it has none.
func (p *planner) kernel(g *group, v view) *cost.Nest {
	k := &kernel{planner: p, g: g, v: v, parallel: p.parallelAxes(g), width: p.target.VectorBytes, mayJam: true}
	if len(k.parallel) == 0 {
		return nil
	}
	inner := g
	for _, x := range k.parallel {
		inner = inner.within(x)
	}
	k.core = p.source(inner, v)
	k.loops, k.body, k.perfect = chainOf(k.core)
	for _, part := range g.parts {
		k.size += part.work.Size()
		k.mayJam = k.mayJam && !part.hints.NoJam
		if part.work.LaneBytes == 0 {
			k.width = 0
		} else {
			k.width = min(k.width, p.target.VectorBytes/part.work.LaneBytes)
		}
	}
	slices.SortStableFunc(k.parallel, func(x, y *axis) int { return cmp.Compare(k.stride(y), k.stride(x)) })
	c := p.choose(v)
	c.offer(k.streaming(), 1)
	if k.core.Loop != nil || !k.perfect {
		c.offer(k.registerBlocked(), 1.02)
	}
	return c.best
}

// choose returns a choice that gives each plan its border.
func (k *kernel) choose() *choice {
	c := k.planner.choose(k.v)
	c.finish = k.withBorder
	return c
}

// stride sums the bytes that the accesses move for one step along x.
func (k *kernel) stride(x *axis) float64 {
	total := 0.0
	for _, part := range k.g.parts {
		for _, r := range part.work.Refs {
			total += r.Step(x.leads[part.index])
		}
	}
	return total
}

// others returns the loops of the parallel axes, but for some.
func (k *kernel) others(except ...*axis) []*cost.Loop {
	var loops []*cost.Loop
	for _, x := range k.parallel {
		if !slices.Contains(except, x) {
			loops = append(loops, x.loop())
		}
	}
	return loops
}

// tilesOf returns the loop over tiles of l, or no loop if l is sure to be no longer than a tile.
func (k *kernel) tilesOf(l *cost.Loop, size int64) []*cost.Loop {
	if extent, certain := k.reach(k.g, l.Leads, k.v); certain && extent <= 1.5*float64(size) {
		return nil
	}
	return []*cost.Loop{{Axis: l.Axis, Leads: l.Leads, Parallel: l.Parallel, Tile: size}}
}

func inLanes(l *cost.Loop, vector, jam int) *cost.Loop {
	marked := *l
	marked.Vector, marked.Jam = vector, jam
	return &marked
}

// streaming returns the best plan with a parallel axis innermost, where it runs along rows.
func (k *kernel) streaming() *cost.Nest {
	c := k.choose()
	for _, x := range slices.Backward(k.parallel) {
		rest, sunk := k.others(x), sink(k.core, x.loop())
		c.offer(cost.Around(sunk, rest...), 1.02)
		if k.width > 1 && slices.ContainsFunc(k.g.parts, func(part *part) bool { return part.work.SetsErrno }) {
			c.offer(cost.Around(sink(k.core, inLanes(x.loop(), k.width, 1)), rest...), margin)
		}
		c.offer(cost.Around(sunk, slices.Concat(k.tilesOf(x.loop(), k.target.Caches[0]/32), rest)...), margin)
		if k.perfect && len(k.loops) > 0 && len(rest) > 0 {
			c.offer(cost.Around(k.body, slices.Concat(k.loops, rest, []*cost.Loop{x.loop()})...), margin)
		}
		for _, y := range k.parallel {
			if y == x || k.core.Loop == nil && k.perfect && !k.crossesRows(x) {
				continue
			}
			// Tiles keep the lines of an access that runs across the rows.
			inner := append(k.others(x, y), y.loop())
			for _, size := range []int64{k.target.Caches[0] / 1024, k.target.Caches[0] / 256} {
				size = max(size, 2)
				c.offer(cost.Around(sunk, slices.Concat(k.tilesOf(y.loop(), size), k.tilesOf(x.loop(), size), inner)...), margin)
			}
			c.offer(cost.Around(sunk, slices.Concat(k.tilesOf(y.loop(), 16), rest)...), margin)
			if k.core.Loop == nil && k.perfect && k.transposes(x, y) {
				// Some rows are read side by side, so that each store fills whole lines.
				width := min(k.width, cost.Streams)
				c.offer(cost.Around(sunk, append(k.others(x, y), inLanes(y.loop(), width, cost.Streams/width))...), 1)
			}
		}
		k.offerRowsInStep(c, x)
		for _, jam := range []int{4, 8} {
			if k.perfect && len(k.loops) > 0 && k.mayJam && k.width > 1 && jam*k.size <= maxCode && k.runsAlongRows(x) {
				// Several terms of a sum for each load and store of its element.
				last := len(k.loops) - 1
				loops := slices.Concat(rest, k.loops[:last], []*cost.Loop{inLanes(k.loops[last], 0, jam), inLanes(x.loop(), k.width, 1)})
				c.offer(cost.Around(k.body, loops...), margin)
			}
		}
	}
	return c.best
}

// offerRowsInStep offers to run several rows of a stencil along x together, so that they share their loads.
func (k *kernel) offerRowsInStep(c *choice, x *axis) {
	if k.core.Loop != nil || !k.perfect || !k.mayJam || k.width < 2 || !k.runsAlongRows(x) {
		return
	}
	for _, y := range k.parallel {
		shares := y != x && slices.ContainsFunc(k.g.parts, func(part *part) bool {
			return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool {
				return part.work.Lag(r, y.leads[part.index]) > 0 && !writesArray(k.g.parts, r.Array)
			})
		})
		for _, rows := range []int{2, 4} {
			if shares && rows*k.size <= maxCode {
				c.offer(cost.Around(k.body, slices.Concat(k.others(x, y), block{y, x, rows, 1, k.width}.loops())...), 1.02)
			}
		}
	}
}

// crossesRows reports whether some access goes to another row at each step along x, or stays the
// same from row to row. Either makes use of a line long after it was fetched.
func (k *kernel) crossesRows(x *axis) bool {
	return slices.ContainsFunc(k.parallel, func(y *axis) bool { return y != x && k.reusedAlong(y) }) ||
		slices.ContainsFunc(k.g.parts, func(part *part) bool {
			return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool { return r.Step(x.leads[part.index]) > cost.MaxInterleaved*r.Bytes })
		})
}

// transposes reports whether the group writes along y what it reads along x, and can do so in vectors.
func (k *kernel) transposes(x, y *axis) bool {
	runsAlong := func(z *axis, write bool) bool {
		return slices.ContainsFunc(k.g.parts, func(part *part) bool {
			return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool { return r.Write == write && r.Step(z.leads[part.index]) == r.Bytes })
		})
	}
	return k.width > 1 && k.mayJam && cost.Streams*k.size <= maxCode && runsAlong(x, false) && runsAlong(y, true)
}

// runsAlongRows reports whether x is long, and every access that it moves goes to the next element.
func (k *kernel) runsAlongRows(x *axis) bool {
	return k.extent(k.g, x, k.v) >= float64(8*k.width) && !slices.ContainsFunc(k.g.parts, func(part *part) bool {
		return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool { return r.Step(x.leads[part.index]) > r.Bytes })
	})
}

// sink returns n with loop around each run of statements in it.
func sink(n *cost.Nest, loop *cost.Loop) *cost.Nest {
	if n.Work != nil {
		return cost.Around(n, loop)
	}
	if n.Loop != nil {
		return cost.Around(sink(n.Children[0], loop), n.Loop)
	}
	var children []*cost.Nest
	for rest := n.Children; len(rest) > 0; {
		count := 0
		for count < len(rest) && rest[count].Work != nil {
			count++
		}
		if count == 0 {
			children, rest = append(children, sink(rest[0], loop)), rest[1:]
		} else {
			children, rest = append(children, cost.Around(sequence(rest[:count]...), loop)), rest[count:]
		}
	}
	return sequence(children...)
}
