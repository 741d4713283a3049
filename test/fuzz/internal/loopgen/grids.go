package loopgen

import "slices"

// The nests of this file look irregular, and are regular once a table is read, a size is known or two
// blocks are told apart.

// neighbours returns a lattice whose points gather from, or stream to, those that a constant table lists.
func (g *generator) neighbours() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2))
	periodic, pushes, method := g.chance(50), g.chance(30), pick(g.random, tabled, tabled, tabledLocally)
	return g.pass(extents, g.chance(30), func(at ...int) []stmt {
		direction, sum := g.newCounter(), g.anyScalar()
		var steps []lookup
		var there []index
		for d, c := range at {
			entry := value{index: new(of(direction).plus(3 * d))}
			steps = append(steps, lookup{variable: g.newVariable(), method: method, source: entry, limit: constant(tableLength)})
			if there = append(there, of(c).plusTimes(1, steps[d].variable)); periodic {
				there[d].period = &extents[d]
			}
		}
		var s stmt = assignment{sum, g.accumulate(sum, g.combine(g.at(g.arrayOfRank(len(at), 10), there...), g.over(0, direction)))}
		if pushes {
			s = assignment{g.at(g.arrayOfRank(len(at)+1, 0), append([]index{of(direction)}, there...)...), g.pointwise(1, at...)}
		}
		for _, step := range steps {
			s = step.around(s)
		}
		return []stmt{
			assignment{sum, g.literal()},
			g.span(direction, constant(0), constant(2+g.IntN(4)), s),
			assignment{g.point(g.arrayOfRank(len(at), 10), at...), sum},
		}
	})
}

// relaxation returns rounds of red and black sweeps, or of a sweep, its norm and a copy until the norm is small.
func (g *generator) relaxation() []stmt {
	extents, grid := g.anyExtents(2), g.newArray(2, g.compute)
	i, j := g.newCounter(), g.newCounter()
	near := func(down, along int) value { return g.at(grid, of(i).plus(down), of(j).plus(along)) }
	mean := g.damp(apply(add, apply(add, near(0, 1), near(2, 1)), apply(add, near(1, 0), near(1, 2))), g.literal())
	if g.chance(50) {
		colour := g.newCounter()
		parity := index{terms: of(i).plusTimes(1, colour).terms, divisor: 2, remainder: true}
		row := loop{counter: j, lower: []index{parity}, upper: extents[1:], step: constant(2), body: []stmt{assignment{near(1, 1), mean}}}
		if g.chance(35) {
			parity = parity.plusTimes(1, j)
			row = g.span(j, constant(0), extents[1], branch{condition: condition{"==", value{index: &parity}, value{index: &index{}}}, then: row.body})
		}
		return g.rounds(g.span(colour, constant(0), constant(2), g.span(i, constant(0), extents[0], row)))
	}
	next, norm := g.twin(grid), g.result(0)
	inner := func(array int, at []int) value { return g.at(array, of(at[0]).plus(1), of(at[1]).plus(1)) }
	round := slices.Concat(
		[]stmt{assignment{norm, number("0")}},
		g.grid([]int{i, j}, extents, assignment{inner(next, []int{i, j}), mean}),
		g.pass(extents, false, func(at ...int) []stmt {
			change := apply(distance, inner(next, at), inner(grid, at))
			return []stmt{assignment{norm, pick(g.random, apply(add, norm, change), apply(choose, norm, change, change, norm))}}
		}),
		g.pass(extents, false, func(at ...int) []stmt { return []stmt{assignment{inner(grid, at), inner(next, at)}} }))
	rounds := g.span(g.newCounter(), constant(0), of(sizeQ), round...)
	rounds.until = &condition{"<", norm, number("1")}
	return []stmt{rounds}
}

// batches returns products of many small matrices, whose size is known only at run time.
func (g *generator) batches() []stmt {
	c := g.newCounters(4)
	a := g.newArray(3, g.elementType())
	target := g.point(g.twin(a), c[0], c[1], c[2])
	term := g.combine(g.point(a, c[0], c[1], c[3]), g.point(pick(g.random, a, g.twin(a)), c[0], c[3], c[2]))
	small := []index{of(sizeN), of(sizeQ), of(sizeQ), of(sizeQ)}
	return g.grid(c, small, g.update(target, term, c))
}

// blocks returns work on blocks of one matrix, which overlap for some sizes and not for others.
func (g *generator) blocks() []stmt {
	whole := g.newArray(2, g.elementType())
	block := func(row, column int) value {
		subscripts := []index{of(row), of(column)}
		for d := range subscripts {
			if g.chance(45) {
				subscripts[d] = subscripts[d].plusTimes(1, pick(g.random, sizeN, sizeM, sizeM, sizeP, sizeQ))
			}
		}
		return g.at(pick(g.random, whole, whole, whole, g.arrayOfRank(2, 50)), subscripts...)
	}
	if g.chance(50) {
		return g.pass([]index{of(sizeN), of(sizeM)}, true, func(at ...int) []stmt {
			return []stmt{assignment{block(at[0], at[1]), g.combine(block(at[0], at[1]), block(at[0], at[1]))}}
		})
	}
	c := g.newCounters(3)
	target := block(c[0], c[1])
	return g.grid(c, []index{of(sizeN), of(sizeM), g.anySize()}, assignment{target, g.subtract(target, block(c[0], c[2]), block(c[2], c[1]))})
}

// raggedRows returns a product or a sum of columns whose innermost loop runs to the end of a row, however long that is.
func (g *generator) raggedRows() []stmt {
	rows := g.newArray(2, g.compute)
	g.kinds[g.arrays[rows]].row = sizeM
	i, k, j := g.newCounter(), g.newCounter(), g.newVariable()
	along := loop{counter: j, lower: []index{constant(0)}, upper: []index{of(sizeM)}, step: constant(1), row: g.point(rows, k, j).element}
	target := pick(g.random, g.over(0, i, j), g.over(0, i, j), g.over(0, i, k), g.point(rows, k, j))
	along.body = []stmt{assignment{target, g.accumulate(target, g.combine(g.over(0, i, k), g.point(rows, k, j)))}}
	return g.nest(nil, shuffled(g.random, i, k), 15, along)
}

// magnitudes returns a sweep, in place or across the rows, that keeps the greatest of its changes.
func (g *generator) magnitudes() []stmt {
	if !g.compute.isReal() {
		return g.orderedSums()
	}
	i, j, from := g.newCounter(), g.newCounter(), g.newArray(2, g.compute)
	near := func(array, down, along int) value { return g.at(array, of(i).plus(down), of(j).plus(along)) }
	change, most := value{scalar: new(0)}, g.result(1)
	size := apply(absolute, change)
	if !g.bare && g.chance(30) {
		size = apply(square, change)
	}
	return append([]stmt{assignment{most, number("0")}}, g.grid(shuffled(g.random, i, j), g.anyExtents(2),
		assignment{change, g.damp(apply(add, near(from, 0, 1), near(from, 1, 0)), near(from, 1, 2))},
		assignment{near(pick(g.random, from, g.twin(from)), 1, 1), change},
		pick[stmt](g.random,
			assignment{most, apply(greaterOrOld, most, size)},
			branch{condition: condition{"<", most, size}, then: []stmt{assignment{most, size}}},
			// Here the order decides what becomes of a NaN.
			assignment{most, apply(choose, size, most, most, size)}))...)
}
