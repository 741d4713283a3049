package loopgen

import "slices"

// The nests of this file have the shapes that the scheduler tiles, jams, vectorizes and packs.

func (g *generator) newCounters(count int) []int {
	counters := make([]int, count)
	for i := range counters {
		counters[i] = g.newCounter()
	}
	return counters
}

// nest puts loops over the counters, outermost first, around a body.
func (g *generator) nest(scope, counters []int, triangular int, body ...stmt) []stmt {
	for i, c := range slices.Backward(counters) {
		body = []stmt{g.anyLoop(c, slices.Concat(scope, counters[:i]), triangular, body...)}
	}
	return body
}

// product returns a contraction: a matrix or vector product, a convolution, or one of higher order.
func (g *generator) product() []stmt {
	free, summed := g.newCounters(pick(g.random, 1, 2, 2, 2, 2, 3)), g.newCounters(pick(g.random, 1, 1, 1, 1, 2))
	triangular, all := pick(g.random, 0, 0, 50), slices.Concat(free, summed)
	target := g.over(20, free...)
	split := (len(free) + 1) / 2
	left, right := g.over(15, slices.Concat(free[:split], summed)...), g.over(15, slices.Concat(summed, free[split:])...)
	if g.chance(12) {
		left = g.window(free, summed)
	}
	term := g.combine(left, right)

	if g.chance(16) {
		return g.skippingZeros(target, term, free, summed)
	}
	if g.chance(35) {
		return g.nest(nil, shuffled(g.random, all...), triangular, g.update(target, term, all))
	}
	total, before, after := target, []stmt{}, []stmt{}
	if g.chance(55) {
		total = g.anyScalar()
		after = append(after, assignment{target, pick(g.random, total, total, g.accumulate(target, total))})
	}
	if g.chance(85) {
		before = append(before, assignment{total, pick(g.random, g.literal(), g.literal(), target, g.anyValue(free, 1))})
	}
	if g.chance(20) {
		after = append(after, g.anyAssignment(free))
	}
	sum := g.nest(free, summed, triangular, g.update(total, term, all))
	return g.nest(nil, free, triangular, slices.Concat(before, sum, after)...)
}

// skippingZeros returns a product whose innermost loop runs only for a factor that is not zero.
func (g *generator) skippingZeros(target, term value, free, summed []int) []stmt {
	outer, inner := slices.Concat(free[1:], summed), free[:1]
	factor := g.over(15, outer...)
	// A test of order skips about half, whatever the data.
	test, scale, row := condition{pick(g.random, "!=", "<"), factor, pick(g.random, number("0"), g.over(0, outer...))}, factor, []stmt{}
	if g.chance(50) {
		scale = g.anyScalar()
		row = append(row, assignment{scale, g.combine(factor, g.literal())})
	}
	row = append(row, g.nest(outer, inner, 20, assignment{target, g.accumulate(target, apply(multiply, scale, term))})...)
	body := []stmt{branch{condition: test, then: row}}
	if g.chance(20) {
		body = append(body, assignment{g.over(0, outer...), scale})
	}
	return g.nest(nil, outer, 0, body...)
}

// window returns the element that a convolution reads: each free counter shifted by a summed one.
func (g *generator) window(free, summed []int) value {
	var subscripts []index
	for i, c := range free {
		subscripts = append(subscripts, of(c).plusTimes(1, summed[i%len(summed)]))
	}
	return g.at(g.arrayOfRank(len(free), 0), subscripts...)
}

// update folds a term into a total, now and then under a condition.
func (g *generator) update(total, term value, scope []int) stmt {
	if g.chance(10) {
		return branch{condition: condition{"<", term, total}, then: []stmt{assignment{total, term}}}
	}
	fold := assignment{total, g.accumulate(total, term)}
	if !g.odd() {
		return fold
	}
	return branch{condition: g.anyCondition(scope), then: []stmt{fold}}
}

// stencil returns sweeps over a grid, in place or between two grids, mostly inside a time loop.
func (g *generator) stencil() []stmt {
	rank, radius := pick(g.random, 1, 1, 2, 2, 2, 3), pick(g.random, 1, 1, 1, 2)
	extents := []index{g.anySize(), g.anySize(), g.anySize()}[:rank]
	a, b := g.arrayOfRank(rank, 30), g.arrayOfRank(rank, 0)
	var sweeps []stmt
	switch g.IntN(4) {
	case 3:
		return g.swappingStencil(a, extents, radius)
	case 0:
		sweeps = []stmt{g.sweep(a, a, extents, radius, 2+g.IntN(4))}
	case 1:
		sweeps = []stmt{g.sweep(b, a, extents, radius, 2+g.IntN(3)), g.sweep(a, b, extents, radius, 2+g.IntN(3))}
	case 2:
		sweeps = []stmt{g.sweep(b, a, extents, radius, 2+g.IntN(3)), g.sweep(a, b, extents, radius, 0)}
	}
	if g.chance(25) {
		return sweeps
	}
	sweeps = append(sweeps, g.borders(a, extents)...)
	return []stmt{g.span(g.newCounter(), constant(0), g.anySize(), sweeps...)}
}

// swappingStencil returns a time loop in which two or three grids take turns.
func (g *generator) swappingStencil(first int, extents []index, radius int) []stmt {
	grids := []int{first, g.twin(first)}
	if g.chance(30) {
		grids = append(grids, g.twin(first))
	}
	body := []stmt{g.sweep(grids[len(grids)-1], first, extents, radius, 2+g.IntN(3))}
	body = append(body, g.borders(grids[len(grids)-1], extents)...)
	for i := range grids[1:] {
		body = append(body, swap{grids[i], grids[i+1]})
	}
	return []stmt{g.span(g.newCounter(), constant(0), g.anySize(), body...)}
}

// borders returns, now and then, loops that copy the first or the last row or column of a grid from its neighbour.
func (g *generator) borders(grid int, extents []index) (loops []stmt) {
	for d := 0; d < len(extents) && g.chance(40); d++ {
		counters := g.newCounters(len(extents) - 1)
		var along []index
		for _, c := range counters {
			along = append(along, of(c))
		}
		at := func(x index) value { return g.at(grid, slices.Insert(slices.Clone(along), d, x)...) }
		copies := []stmt{assignment{at(constant(0)), at(constant(1))}, assignment{at(extents[d].plus(1)), at(extents[d])}}
		loops = append(loops, g.grid(counters, slices.Delete(slices.Clone(extents), d, d+1), pick(g.random, copies, copies[:1], copies[1:])...)...)
	}
	return loops
}

// filter returns a sum over a window, which may step over points, and at the edges is clamped or cut off.
func (g *generator) filter() []stmt {
	rank, radius := pick(g.random, 1, 2, 2), pick(g.random, 1, 1, 2)
	points, taps := g.newCounters(rank), g.newCounters(rank)
	extents, step, clamps := []index{g.anySize(), g.anySize()}, pick(g.random, 1, 1, 1, 2, 3, 4), g.chance(50)
	scaled := step == 1 && g.chance(15)
	var subscripts []index
	for d, c := range points {
		x := of(taps[d]).plusTimes(step, c)
		x.terms[1].scaled = scaled
		if !g.hasUnsignedIndex() {
			x = x.plus(-radius)
		}
		if clamps {
			x.most = &extents[d]
		}
		subscripts = append(subscripts, x)
	}
	target, total := g.over(10, points...), g.anyScalar()
	body := g.update(total, g.combine(g.at(g.arrayOfRank(rank, 5), subscripts...), g.over(5, taps...)), taps)
	for d, c := range slices.Backward(taps) {
		if at := (value{index: &subscripts[d]}); !clamps {
			body = branch{condition: condition{"<", at, value{index: &extents[d]}}, then: []stmt{body}}
			body = branch{condition: condition{">=", at, value{index: &index{}}}, then: []stmt{body}}
		}
		body = g.span(c, constant(0), pick(g.random, constant(2*radius+1), constant(2*radius+1), of(sizeP)), body)
	}
	nest := []stmt{assignment{total, g.literal()}, body, assignment{target, total}}
	for d, c := range slices.Backward(points) {
		nest = []stmt{g.span(c, constant(0), extents[d], nest...)}
	}
	return nest
}

// sweep sets the inner points of one grid from each point of another and some of its neighbours.
func (g *generator) sweep(to, from int, extents []index, radius, neighbours int) stmt {
	counters := g.newCounters(len(extents))
	near := func(array, reach int) value {
		var subscripts []index
		for _, c := range counters {
			subscripts = append(subscripts, of(c).plus(pick(g.random, 0, g.IntN(2*reach+1)-reach, g.IntN(2*reach+1)-reach)))
		}
		return g.at(array, subscripts...)
	}
	sum := near(from, 0)
	for range neighbours {
		sum = apply(add, sum, near(from, radius))
	}
	if g.compute.isReal() && neighbours > 0 {
		sum = times(sum, "0.27")
	}
	var s stmt = assignment{near(to, 0), sum}
	for d, c := range slices.Backward(counters) {
		s = g.span(c, constant(radius), extents[d].plus(-radius), s)
	}
	return s
}

// factorization returns a nest that works on one matrix in place, as LU, Cholesky, a triangular
// solve and Floyd-Warshall do.
func (g *generator) factorization() []stmt {
	matrix, transposed := g.arrayOfRank(2, 30), g.chance(30)
	a := func(row, column int) value {
		if transposed {
			row, column = column, row
		}
		return g.at(matrix, of(row), of(column))
	}
	n, zero := g.anySize(), constant(0)
	i, j, k := g.newCounter(), g.newCounter(), g.newCounter()

	switch g.IntN(4) {
	case 0: // row by row
		below := append(g.eliminate(a(i, j), k, of(j), a(i, k), pick(g.random, a(k, j), a(j, k))),
			assignment{a(i, j), g.damp(a(i, j), a(j, j))})
		j2, k2 := g.newCounter(), g.newCounter()
		rest := g.eliminate(a(i, j2), k2, of(i), a(i, k2), a(k2, j2))
		return []stmt{g.span(i, zero, n, g.span(j, zero, of(i), below...), g.span(j2, of(i), pick(g.random, n, of(i).plus(1)), rest...))}
	case 1: // updating the trailing block
		trailing := g.span(j, of(k).plus(1), pick(g.random, n, of(i).plus(1)), assignment{a(i, j), g.subtract(a(i, j), a(i, k), a(k, j))})
		row := []stmt{assignment{a(i, k), g.damp(a(i, k), a(k, k))}, trailing}
		if g.chance(30) {
			row = []stmt{branch{condition: condition{"<", a(i, k), a(k, i)}, then: row}}
		}
		return []stmt{g.span(k, zero, n, g.span(i, of(k).plus(1), n, row...))}
	case 2: // substitution with many right-hand sides
		x := g.arrayOfRank(2, 10)
		solve := append(g.eliminate(g.at(x, of(i), of(j)), k, of(i), a(i, k), g.at(x, of(k), of(j))),
			assignment{g.at(x, of(i), of(j)), g.damp(g.at(x, of(i), of(j)), a(i, i))})
		return []stmt{g.span(i, zero, n, g.span(j, zero, g.anySize(), solve...))}
	}
	relax := assignment{a(i, j), apply(least, a(i, j), apply(add, a(i, k), a(k, j)))}
	if g.compute.isReal() {
		relax.source = apply(add, apply(add, times(a(i, j), "0.6"), times(apply(multiply, a(i, k), a(k, j)), "0.1")), number("0.1"))
	}
	return []stmt{g.span(k, zero, n, g.span(i, zero, n, g.span(j, zero, n, relax)))}
}

func (g *generator) subtract(from, a, b value) value {
	if g.compute.isReal() {
		a = times(a, "0.1")
	}
	return apply(subtract, from, apply(multiply, a, b))
}

// eliminate subtracts from target the products of a and b for k up to a bound, in memory or in a scalar.
func (g *generator) eliminate(target value, k int, bound index, a, b value) []stmt {
	if g.chance(60) {
		return []stmt{g.span(k, constant(0), bound, assignment{target, g.subtract(target, a, b)})}
	}
	rest := g.anyScalar()
	return []stmt{
		assignment{rest, target},
		g.span(k, constant(0), bound, assignment{rest, g.subtract(rest, a, b)}),
		assignment{target, rest},
	}
}

// scratchRow returns a nest whose outer iterations depend on each other only through a temporary.
func (g *generator) scratchRow() []stmt {
	outer, temporary := g.newCounters(pick(g.random, 1, 1, 2)), g.arrayOfRank(1, 20)
	if !g.bare && g.chance(50) {
		temporary = g.localArray(1, g.compute)
	}
	j, k, j2 := g.newCounter(), g.newCounter(), g.newCounter()
	cell, length := g.at(temporary, of(j)), g.anySize()

	define := []stmt{assignment{cell, g.anyValue(append(slices.Clone(outer), j), 1)}}
	if g.chance(60) {
		term := g.combine(g.over(10, append(slices.Clone(outer), k)...), g.over(10, k, j))
		define = []stmt{assignment{cell, g.literal()}, g.anyLoop(k, outer, 10, g.update(cell, term, []int{j, k}))}
	}
	target, read := g.over(30, append(slices.Clone(outer), j2)...), g.at(temporary, g.subscript(j2, outer))
	use := assignment{target, pick(g.random, read, g.accumulate(target, read))}
	used := length
	if g.odd() {
		used = g.anySize()
	}
	body := []stmt{g.span(j, constant(0), length, define...), g.span(j2, constant(0), used, use)}
	if g.kind(temporary).home.isLocal() && len(outer) == 1 && g.chance(50) {
		body = []stmt{scope{array: temporary, grown: g.chance(50), body: body}}
	}
	return g.nest(nil, outer, 10, body...)
}
