package loopgen

import "slices"

// The shapes of this file are about memory: buffers that are allocated, moved and freed around the
// nests, records and bytes within an element, and helpers that are given the same arrays in turns.

func (g *generator) localArray(rank int, members ...ctype) int {
	array := g.newArray(rank, members...)
	g.kinds[g.arrays[array]].home = pick(g.random, heap, heap, stack)
	return array
}

// rounds puts a time loop around a body.
func (g *generator) rounds(body ...stmt) []stmt {
	return []stmt{g.span(g.newCounter(), constant(0), pick(g.random, of(sizeQ), of(sizeQ), of(sizeP)), body...)}
}

// pass returns a nest over the extents, along the rows or across them. Its body gets the counters in the order
// of the extents.
func (g *generator) pass(extents []index, across bool, body func(counters ...int) []stmt) []stmt {
	counters := g.newCounters(len(extents))
	inner := body(counters...)
	if across {
		counters, extents = slices.Clone(counters), slices.Clone(extents)
		slices.Reverse(counters)
		slices.Reverse(extents)
	}
	return g.grid(counters, extents, inner...)
}

// stages returns a nest that fills a temporary and one that uses it. In a time loop, the temporary may
// be new in each step, and may be kept for the next.
func (g *generator) stages() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2, 2))
	if g.chance(40) {
		extents[0] = extents[len(extents)-1] // on a square, loops fuse in either order
	}
	temporary := g.localArray(len(extents), g.elementType())
	block := scope{array: temporary, grown: g.chance(40), room: 2}
	if g.chance(40) {
		block.heir, g.kinds[g.arrays[temporary]].home = new(g.twin(temporary)), heap
	}
	produce := g.pass(extents, g.chance(20), func(at ...int) []stmt {
		source := g.pointwise(g.IntN(2), at...)
		switch {
		case block.heir != nil:
			source = g.accumulate(g.point(*block.heir, at...), source)
		case g.chance(15):
			source = g.accumulate(g.point(temporary, at...), source)
		}
		return []stmt{assignment{g.point(temporary, at...), source}}
	})
	block.body = append(produce, g.pass(extents, g.chance(60), func(at ...int) []stmt {
		target, read := g.point(g.arrayOfRank(len(at), 25), at...), g.point(temporary, at...)
		if g.chance(25) {
			read = apply(add, read, g.at(temporary, g.subscript(at[0], at).plus(g.IntN(2)), of(at[len(at)-1])))
		}
		return []stmt{assignment{target, pick(g.random, g.accumulate(target, read), g.combine(read, read))}}
	})...)
	switch {
	case block.heir != nil || g.chance(30):
		return g.rounds(block)
	case g.chance(30):
		return g.rounds(block.body...)
	}
	return []stmt{block}
}

// appended returns sums that are appended to a vector, which may have to grow, and a nest that uses them.
func (g *generator) appended() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2))
	results := g.localArray(len(extents), g.compute)
	k := &g.kinds[g.arrays[results]]
	k.home, k.snug, k.growable = heap, true, true
	produce := g.pass(extents, false, func(at ...int) []stmt {
		total, summed := g.anyScalar(), g.newCounters(1)
		term := g.combine(g.over(15, at[0], summed[0]), g.over(15, slices.Concat(summed, at[1:])...))
		sum := g.nest(at, summed, 15, g.update(total, term, slices.Concat(at, summed)))
		result := pick(g.random, total, g.combine(total, g.pointwise(0, at...)))
		return slices.Concat([]stmt{assignment{total, g.literal()}}, sum, []stmt{assignment{g.point(results, at...), result}})
	})
	use := g.pass(extents, false, func(at ...int) []stmt {
		return []stmt{assignment{g.point(g.arrayOfRank(len(at), 25), at...), g.point(results, at...)}}
	})
	return []stmt{scope{array: results, grown: true, room: g.IntN(3), body: append(produce, use...)}}
}

// members returns updates of several members of records, from their own and from others' members.
func (g *generator) members() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2, 2))
	records := g.newArray(len(extents), g.recordMembers()...)
	other := pick(g.random, records, records, g.twin(records))
	return g.pass(extents, g.chance(65), func(at ...int) (body []stmt) {
		last := of(at[len(at)-1])
		from := pick(g.random, []index{of(at[0]), last}, []index{constant(0), last}, []index{constant(0), last}, []index{of(at[0]).plus(1), last})
		count := len(g.kind(records).members)
		for member := range pick(g.random, count, count, 1+g.IntN(count+1)) {
			target, source := g.point(records, at...), g.at(other, from...)
			target.element.member = member % count
			if g.chance(25) {
				source = g.combine(source, g.pointwise(0, at...))
			}
			body = append(body, assignment{target, g.accumulate(target, source)})
		}
		if g.chance(25) {
			copied := recordCopy{*g.point(records, at...).element, *g.at(other, from...).element}
			body = slices.Insert(body, g.IntN(len(body)+1), stmt(copied))
		}
		return body
	})
}

// pixels returns a nest that packs values into the bytes of pixels, and one that reads them.
func (g *generator) pixels() []stmt {
	if g.compute.isReal() && g.body != nil {
		return nil // only integers have bytes to take apart
	}
	if g.compute.isReal() {
		g.compute = "u32"
	}
	extents, image := g.anyExtents(2), g.localArray(3, "u8")
	channels := pick(g.random, 3, 4, 4, 4, g.compute.bytes())
	k := &g.kinds[g.arrays[image]]
	k.snug, k.home = true, pick(g.random, k.home, k.home, argument)
	channel := func(at []int, c int) value { return g.at(image, of(at[0]), of(at[1]), constant(c)) }
	pack := g.pass(extents, g.chance(20), func(at ...int) []stmt {
		bytes := pick(g.random, channels-1, channels-1, 1+g.IntN(channels-1))
		body := []stmt{partialStore{*channel(at, 0).element, g.pointwise(g.IntN(2), at...), bytes}}
		for c := bytes; c < channels; c++ {
			body = append(body, assignment{channel(at, c), pick(g.random, number("2"), g.pointwise(0, at...))})
		}
		return shuffled(g.random, body...)
	})
	return append(pack, g.pass(extents, g.chance(60), func(at ...int) []stmt {
		return []stmt{assignment{g.point(g.arrayOfRank(2, 10), at...), g.combine(channel(at, g.IntN(channels)), channel(at, channels-1))}}
	})...)
}

// relay returns a time loop that calls one helper several times, with the same arrays or with others,
// which may be the same memory.
func (g *generator) relay() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 1, 2))
	from := g.newArray(len(extents), g.compute)
	to := g.twin(from)
	step := call{formals: []int{from, to}, actuals: [][]int{{from, to}, {to, from}}, outOfLine: g.chance(15)}
	step.body = []stmt{g.sweep(to, from, extents, 1, 1+g.IntN(2))}
	if g.chance(60) {
		step.body = g.pass(extents, g.chance(30), func(at ...int) []stmt {
			return []stmt{assignment{g.point(to, at...), g.accumulate(g.point(from, at...), number("1"))}}
		})
	}
	if g.chance(65) {
		third := g.twin(from)
		step.actuals[1] = pick(g.random, []int{third, g.twin(from)}, []int{third, from}, []int{to, third})
	}
	return []stmt{g.span(g.newCounter(), constant(0), pick(g.random, of(sizeQ), of(sizeP), of(sizeP)), step)}
}

// expressions returns what Fortran would write as assignments of whole arrays and sections.
func (g *generator) expressions() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2))
	arrays := []int{g.newArray(len(extents), g.compute)}
	for range 1 + g.IntN(3) {
		arrays = append(arrays, g.twin(arrays[0]))
	}
	var body []stmt
	reach := pick(g.random, 3, 4) // with 3 no section is shifted, so all are whole arrays
	for range 2 + g.IntN(2) {
		arrays = shuffled(g.random, arrays...)
		if g.chance(20) {
			body = append(body, pick[stmt](g.random, fill{arrays[0]}, arrayCopy{arrays[0], arrays[1]}))
			continue
		}
		body = append(body, g.pass(extents, false, func(at ...int) []stmt {
			source := g.valueOf(1+g.IntN(2), func() value {
				return g.at(pick(g.random, arrays...), of(at[0]).plus(g.IntN(reach)/3), of(at[len(at)-1]).plus(g.IntN(reach)/3))
			})
			if total := g.result(0); g.chance(20) {
				return []stmt{assignment{total, g.accumulate(total, source)}}
			}
			return []stmt{assignment{g.point(arrays[0], at...), source}}
		})...)
	}
	if g.chance(60) {
		return g.rounds(body...)
	}
	return body
}
