package loopgen

import "slices"

// The nests of this file have iterations that could run in lanes, whatever their bodies: branches and inner
// loops that diverge, recurrences along another axis, interleaved channels, windows of bytes.

// A cell is the body of one iteration, with two scalars of its own.
type cell struct {
	*generator
	counters []int
	// budget counts the statements that may yet be added.
	budget int
}

// divergent returns cells that data steers through nested branches, inner loops and subscripts.
func (g *generator) divergent() []stmt {
	c := &cell{generator: g, counters: g.newCounters(pick(g.random, 1, 1, 2, 2)), budget: 2 + g.IntN(4)}
	x, y := value{scalar: new(0)}, value{scalar: new(1)}
	body := []stmt{assignment{x, g.pointwise(0, c.counters...)}}
	if g.chance(85) { // or else y is carried
		body = append(body, assignment{y, g.literal()})
	}
	body = append(body, c.block(nil, pick(g.random, 1, 2, 2, 3))...)
	if g.chance(75) {
		body = append(body, assignment{g.point(g.arrayOfRank(len(c.counters), 10), c.counters...), g.accumulate(x, y)})
	}
	return g.grid(c.counters, g.anyExtents(len(c.counters)), body...)
}

// block returns statements nested to a depth. Inner holds the variables that they may use as subscripts.
func (c *cell) block(inner []int, depth int) []stmt {
	body := []stmt{c.stmt(inner, depth)}
	for c.budget > 0 && c.chance(45) {
		c.budget--
		body = append(body, c.stmt(inner, c.IntN(depth+1)))
	}
	return shuffled(c.random, body...)
}

func (c *cell) stmt(inner []int, depth int) stmt {
	switch n := c.IntN(10); {
	case depth == 0:
		return c.assignment(inner)
	case n < 5:
		b := branch{condition: c.condition(inner), then: c.block(inner, depth-1)}
		if c.chance(40) {
			b.other = c.block(inner, c.IntN(depth))
		}
		return b
	case n < 7:
		l := c.subscriptOf(inner)
		return l.around(c.block(append(slices.Clone(inner), l.variable), depth-1)...)
	}
	counter := c.newVariable()
	body := c.block(append(slices.Clone(inner), counter), depth-1)
	l := c.span(counter, constant(0), pick(c.random, of(sizeQ), of(sizeP), constant(3), constant(9)), body...)
	switch c.IntN(4) {
	case 0, 1:
		l.until = new(c.condition(append(slices.Clone(inner), counter)))
	case 2:
		trips := c.computed(c.operand(inner))
		l.upper = []index{of(trips.variable)}
		return trips.around(l)
	}
	return l
}

func (c *cell) subscriptOf(inner []int) lookup {
	if len(c.arrays) < maxArrays && c.chance(25) {
		return c.loaded(of(pick(c.random, c.counters...)), c.anySize())
	}
	return c.computed(c.operand(inner))
}

// condition returns one that differs among the cells, or that all of a row share, or that is affine.
func (c *cell) condition(inner []int) condition {
	switch c.IntN(8) {
	case 0:
		return c.anyCondition(c.counters)
	case 1:
		return condition{pick(c.random, "<", "!="), c.at(c.arrayOfRank(1, 10), of(c.counters[0])), number("0")}
	}
	return condition{pick(c.random, "<", ">="), c.operand(inner), c.operand(inner)}
}

func (c *cell) operand(inner []int) value {
	switch n := c.IntN(10); {
	case n < 4:
		return value{scalar: new(c.IntN(2))}
	case n < 8 && len(inner) > 0:
		v, last := pick(c.random, inner...), c.counters[len(c.counters)-1]
		subscripts := pick(c.random, []index{of(v)}, []index{of(v).plusTimes(1, last)}, []index{of(v), of(last)}, []index{of(last), of(v)})
		return c.at(c.arrayOfRank(len(subscripts), 10), subscripts...)
	}
	return c.pointwise(0, c.counters...)
}

func (c *cell) assignment(inner []int) stmt {
	source := c.valueOf(c.IntN(3), func() value { return c.operand(inner) })
	target := value{scalar: new(c.IntN(2))}
	switch n := c.IntN(12); {
	case n < 4:
		target = c.point(c.arrayOfRank(len(c.counters), 20), c.counters...)
	case n == 4:
		return assignment{c.result(2), c.accumulate(c.result(2), source)}
	case n == 5:
		return assignment{c.result(position), value{index: new(of(pick(c.random, slices.Concat(inner, c.counters)...)))}}
	case n == 6 && len(inner) > 0:
		target = c.at(c.arrayOfRank(1, 0), of(pick(c.random, inner...)))
	}
	return assignment{target, pick(c.random, source, c.accumulate(target, source))}
}

// narrowArray returns a new array of bytes or half words, where the arithmetic allows them.
func (g *generator) narrowArray(rank int) int {
	if g.compute.isReal() || !g.hasNarrowIntegers() {
		return g.newArray(rank, g.elementType())
	}
	return g.newArray(rank, pick[ctype](g.random, "u8", "u8", "i8", "i16"))
}

// channels returns work on some of the interleaved channels of an image, which may be turned or summed along a row.
func (g *generator) channels() []stmt {
	extents, stride := g.anyExtents(pick(g.random, 1, 2, 2)), pick(g.random, 1, 2, 3, 3, 4, 5)
	from := g.narrowArray(len(extents))
	to, turned, running := pick(g.random, g.twin(from), g.twin(from), from), g.chance(30), g.chance(25)
	channel := func(array int, at []int, c int) value {
		along := constant(c).plusTimes(stride, at[len(at)-1])
		return g.at(array, append([]index{of(at[0])}[:len(at)-1], along)...)
	}
	return g.pass(extents, g.chance(30), func(at ...int) (body []stmt) {
		written := at
		if turned {
			written = []int{at[len(at)-1], at[0]}[:len(at)]
		}
		for _, c := range g.Perm(stride)[:pick(g.random, stride, stride, 1+g.IntN(stride))] {
			source := g.valueOf(g.IntN(2), func() value { return channel(from, at, g.IntN(stride+1)) })
			if running {
				body = append(body, assignment{channel(to, written, c+stride), g.accumulate(channel(to, written, c), source)})
			} else {
				body = append(body, assignment{channel(to, written, c), source})
			}
		}
		return body
	})
}

// anyChannels returns a filter over an image whose number of channels is known only at run time.
func (g *generator) anyChannels() []stmt {
	c, from := g.newCounters(3), g.narrowArray(2)
	sample := func(array, down, along int) value {
		x := index{terms: []term{{factor: 1, variable: c[1], scaled: true}}}.plusTimes(1, c[2])
		if along != 0 {
			x = x.plusTimes(along, sizeQ)
		}
		return g.at(array, of(c[0]).plus(down), x)
	}
	source := g.valueOf(1+g.IntN(2), func() value { return sample(from, g.IntN(2), g.IntN(3)) })
	target := sample(pick(g.random, g.twin(from), g.twin(from), from), 0, 0)
	return g.grid(c, []index{of(sizeN), of(sizeM), of(sizeQ)}, assignment{target, source})
}

// windows returns a search for the shift at which a window of one image differs least from that of another.
func (g *generator) windows() []stmt {
	block, shift, taps := g.newCounter(), g.newCounter(), g.newCounters(pick(g.random, 1, 2))
	sum, best, where := value{scalar: new(0)}, value{scalar: new(1)}, value{scalar: new(position)}
	width := pick(g.random, 4, 8, 16)
	window := func(along index) value {
		return g.at(g.narrowArray(len(taps)), append([]index{of(taps[0])}[:len(taps)-1], along)...)
	}
	along := of(taps[len(taps)-1]).plusTimes(pick(g.random, 1, width), block)
	term := apply(pick(g.random, distance, distance, multiply), window(along), window(along.plusTimes(1, shift)))
	extents := []index{pick(g.random, constant(3), of(sizeQ)), pick(g.random, constant(width), constant(width), of(sizeP))}[2-len(taps):]
	candidate := slices.Concat([]stmt{assignment{sum, number("0")}}, g.grid(taps, extents, assignment{sum, apply(add, sum, term)}),
		[]stmt{branch{condition: pick(g.random, condition{"<", sum, best}, condition{">=", best, sum}), then: []stmt{
			assignment{best, sum}, assignment{where, value{index: new(of(shift))}},
		}}})
	return g.grid([]int{block}, []index{of(sizeN)},
		assignment{best, number("30000")}, assignment{where, value{index: &index{}}},
		g.span(shift, constant(0), pick(g.random, of(sizeM), constant(17)), candidate...),
		assignment{g.point(g.arrayOfRank(1, 0), block), apply(add, best, where)})
}

// longBody returns a stencil of many statements over records, some of which feed each other.
func (g *generator) longBody() []stmt {
	extents := g.anyExtents(2)
	from := g.newArray(2, g.compute)
	if !g.bare {
		g.kinds[g.arrays[from]].members = g.recordMembers()
	}
	targets := []int{g.twin(from), g.twin(from), g.twin(from)}
	return g.pass(extents, g.chance(50), func(at ...int) (body []stmt) {
		defined := 0
		operand := func() value {
			if defined > 0 && g.chance(40) {
				return value{scalar: new(g.IntN(defined))}
			}
			return g.at(from, of(at[0]).plus(g.IntN(2)), of(at[1]).plus(g.IntN(3)))
		}
		for range 8 + g.IntN(10) {
			source, target := g.valueOf(1, operand), g.point(pick(g.random, targets...), at...)
			if id := g.IntN(maxScalars); id <= defined && g.chance(50) {
				target, defined = value{scalar: &id}, max(defined, id+1)
			} else if g.chance(50) {
				source = g.accumulate(target, source)
			}
			body = append(body, assignment{target, source})
		}
		return body
	})
}
