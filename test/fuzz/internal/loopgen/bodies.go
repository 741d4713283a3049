package loopgen

import "slices"

// The nests of this file have bodies that data steers: ordered sums and minima, inner loops that run
// until they converge, subscripts and bounds that are loaded.

// grid puts plain loops over the extents around a body.
func (g *generator) grid(counters []int, extents []index, body ...stmt) []stmt {
	for d, c := range slices.Backward(counters) {
		body = []stmt{g.span(c, constant(0), extents[d], body...)}
	}
	return body
}

func (g *generator) anyExtents(rank int) []index {
	return shuffled(g.random, of(sizeN), of(sizeM), pick(g.random, of(sizeN), of(sizeP)))[:rank]
}

// point returns the element of an array at the counters, in their order.
func (g *generator) point(array int, counters ...int) value {
	var subscripts []index
	for _, c := range counters {
		subscripts = append(subscripts, of(c))
	}
	return g.at(array, subscripts...)
}

// pointwise returns an expression of elements at the counters.
func (g *generator) pointwise(depth int, counters ...int) value {
	return g.valueOf(depth, func() value { return g.point(g.arrayOfRank(len(counters), 40), counters...) })
}

// result returns a scalar that outlives the loops.
func (g *generator) result(id int) value {
	g.scalars[id].liveOut = true
	return value{scalar: &id}
}

// orderedSums returns loops that are parallel but for a sum, a minimum with its position, a count or a check.
func (g *generator) orderedSums() []stmt {
	counters := g.newCounters(pick(g.random, 1, 2, 2))
	last := of(counters[len(counters)-1])
	term, sum, best, where := value{scalar: new(0)}, g.result(1), g.result(2), g.result(position)
	better := pick(g.random, condition{"<", term, best}, condition{">=", best, term}, condition{"<", best, term})
	parts := shuffled[stmt](g.random,
		assignment{g.point(g.arrayOfRank(len(counters), 15), counters...), term},
		assignment{sum, g.accumulate(sum, term)},
		assignment{sum, apply(add, sum, apply(multiply, term, term))},
		assignment{best, apply(least, term, best)},
		branch{condition: better, then: []stmt{assignment{best, term}, assignment{where, value{index: &last}}}},
		branch{condition: condition{"<", term, g.literal()}, then: []stmt{assignment{sum, apply(add, sum, number("1"))}}})
	body := append([]stmt{assignment{term, g.pointwise(1+g.IntN(3), counters...)}}, parts[:1+g.IntN(3)]...)
	return g.grid(counters, g.anyExtents(len(counters)), body...)
}

// iteration returns cells that each repeat a step until data says to stop.
func (g *generator) iteration() []stmt {
	counters, round := g.newCounters(pick(g.random, 1, 1, 2)), g.newCounter()
	x, change, rounds := value{scalar: new(0)}, value{scalar: new(1)}, value{scalar: new(position)}
	step := g.span(round, constant(0), pick(g.random, of(sizeQ), constant(6), constant(20)),
		assignment{change, g.damp(apply(subtract, g.pointwise(g.IntN(2), counters...), x), x)},
		assignment{x, apply(add, x, change)},
		assignment{rounds, value{index: new(of(round))}})
	step.until = &condition{"<", change, g.pointwise(0, counters...)}
	if g.compute.isReal() {
		step.until = &condition{"<", apply(absolute, change), number("0.05")}
	}
	body := []stmt{assignment{x, g.literal()}, step, assignment{g.point(g.arrayOfRank(len(counters), 10), counters...), x}}
	if g.chance(50) {
		body = append(body, assignment{g.point(g.arrayOfRank(len(counters), 0), counters...), rounds})
	}
	return g.grid(counters, g.anyExtents(len(counters)), body...)
}

// loaded returns a lookup, yet without a body, in a new array of subscripts.
func (g *generator) loaded(at, limit index) lookup {
	subscripts := g.newArray(1, "i32")
	g.kinds[g.arrays[subscripts]].below = &limit
	return lookup{variable: g.newVariable(), method: trusted, source: g.at(subscripts, at), limit: limit}
}

// computed returns a lookup, yet without a body, that makes a subscript of any value.
func (g *generator) computed(source value) lookup {
	method := pick(g.random, clamped, clamped, wrapped, tested, tested, selected, masked, tabled, tabledLocally)
	l := lookup{variable: g.newVariable(), method: method, source: source, limit: constant(tableLength)}
	switch {
	case method == selected:
		l.limit = constant(2 + g.IntN(2))
	case method < masked && g.chance(70):
		l.limit = g.anySize()
	}
	return l
}

func (l lookup) around(body ...stmt) stmt {
	l.body = body
	return l
}

// scatter returns an update of an element, or of one further along its row as data decides.
func (g *generator) scatter(e element, source value, scope []int) stmt {
	l := g.computed(g.over(50, pick(g.random, scope...)))
	e.subscripts = slices.Clone(e.subscripts)
	last := &e.subscripts[len(e.subscripts)-1]
	*last = index{terms: last.terms, offset: last.offset}.plusTimes(1, l.variable)
	return l.around(assignment{value{element: &e}, g.accumulate(value{element: &e}, source)})
}

// sparseRows returns a sparse matrix times a vector or a dense block.
func (g *generator) sparseRows() []stmt {
	row, column, entry := g.newCounter(), g.newCounter(), g.newVariable()
	first, at := g.loaded(of(row), of(sizeP)), g.loaded(of(entry), of(sizeN))
	end := lookup{variable: g.newVariable(), source: g.at(first.source.element.array, of(row).plus(1)), limit: first.limit}
	rank := pick(g.random, 1, 2, 2)
	target, sum := g.at(g.arrayOfRank(rank, 0), of(row), of(column)), g.anyScalar()
	term := g.combine(g.at(g.arrayOfRank(1, 0), of(entry)), g.at(g.arrayOfRank(rank, 5), of(at.variable), of(column)))
	entries := loop{counter: entry, lower: []index{of(first.variable)}, upper: []index{of(end.variable)}, step: constant(1)}
	entries.body = []stmt{at.around(assignment{sum, g.accumulate(sum, term)})}
	body := []stmt{assignment{sum, g.literal()}, first.around(end.around(entries)), assignment{target, sum}}
	return g.grid([]int{row, column}[:rank], []index{of(sizeN), of(sizeM)}, body...)
}

// tableLookup returns a gather from a table, or a histogram.
func (g *generator) tableLookup() []stmt {
	counters := g.newCounters(pick(g.random, 1, 2, 2, 3))
	key := pick(g.random, counters...)
	l := g.computed(pick(g.random, g.over(20, counters...), g.over(20, key), value{index: new(of(key))}))
	if g.chance(35) {
		l = g.loaded(of(key), g.anySize())
	}
	table, other := g.arrayOfRank(pick(g.random, 1, 1, 2), 10), of(pick(g.random, counters...))
	found := of(l.variable).plus(g.IntN(2))
	found = pick(g.random, found, found, found.plusTimes(1, l.variable), found.plusTimes(1, key), l.limit.plusTimes(-1, l.variable))
	subscripts := shuffled(g.random, []index{found, other}[:min(g.kind(table).rank, 2)]...)
	entry, cell := g.at(table, subscripts...), g.over(10, counters[:min(2, len(counters))]...)
	if g.chance(35) {
		entry, cell = cell, entry
	}
	source := g.combine(entry, g.anyValue(counters, g.IntN(2)))
	return g.nest(nil, counters, 0, l.around(assignment{cell, pick(g.random, source, g.accumulate(cell, source))}))
}

// groups returns products of rows with a vector, summed in groups whose size is known only at run time.
func (g *generator) groups() []stmt {
	row, group, k := g.newCounter(), g.newVariable(), g.newCounter()
	total, part, along := value{scalar: new(0)}, value{scalar: new(1)}, of(group).plusTimes(1, k)
	term := g.combine(g.at(g.arrayOfRank(2, 10), of(row), along), g.at(g.arrayOfRank(1, 10), along))
	each := g.span(group, constant(0), of(sizeM).plusTimes(-1, sizeQ).plus(1),
		assignment{part, number("0")},
		g.span(k, constant(0), of(sizeQ), assignment{part, apply(add, part, term)}),
		assignment{total, g.accumulate(total, apply(multiply, part, g.at(g.arrayOfRank(1, 10), of(group))))})
	each.step, each.inclusive = of(sizeQ), g.chance(70)
	return []stmt{g.span(row, constant(0), of(sizeN), assignment{total, g.literal()}, each, assignment{g.at(g.arrayOfRank(1, 10), of(row)), total})}
}

// upwind returns loads from the row or the column that data picks, one of which is clamped at the border.
func (g *generator) upwind() []stmt {
	extents, axis, field := g.anyExtents(2), g.IntN(2), g.newArray(2, g.compute)
	return g.pass(extents, false, func(at ...int) []stmt {
		donor := lookup{variable: g.newVariable(), method: selected, source: g.point(g.arrayOfRank(2, 0), at...), limit: constant(1)}
		donor.among = []index{of(at[axis]).plus(1 + g.IntN(2)), extents[axis].plus(g.IntN(3)), of(at[axis])}
		picked := g.point(field, at...)
		picked.element.subscripts[axis] = of(donor.variable)
		source := g.combine(picked, pick(g.random, g.pointwise(0, at...), g.point(g.arrayOfRank(1, 0), donor.variable)))
		return []stmt{donor.around(assignment{g.point(g.arrayOfRank(2, 0), at...), source})}
	})
}

// pairs returns forces among all other points, whose differences pass through a local vector.
func (g *generator) pairs() []stmt {
	i, j, components := g.newCounter(), g.newCounter(), constant(2+g.IntN(2))
	places, square, vector := g.newArray(2, g.compute), value{scalar: new(0)}, g.newArray(1, g.compute)
	if !g.bare {
		vector = g.localArray(1, g.compute)
	}
	forces := g.twin(places)
	along := func(body func(c int) stmt) stmt {
		c := g.newCounter()
		return g.span(c, constant(0), components, body(c))
	}
	pull := func(to int) stmt {
		return along(func(c int) stmt {
			return assignment{g.point(forces, to, c), g.accumulate(g.point(forces, to, c), g.damp(g.point(vector, c), square))}
		})
	}
	pulls := []stmt{pull(i)}
	if g.chance(30) {
		pulls = append(pulls, pull(j))
	}
	if g.chance(40) {
		pulls = []stmt{branch{condition: condition{"<", square, number("1")}, then: pulls}}
	}
	body := append([]stmt{
		along(func(c int) stmt {
			return assignment{g.point(vector, c), apply(subtract, g.point(places, j, c), g.point(places, i, c))}
		}),
		assignment{square, number("0")},
		along(func(c int) stmt {
			return assignment{square, apply(add, square, apply(multiply, g.point(vector, c), g.point(vector, c)))}
		}),
	}, pulls...)
	others := branch{condition: condition{"!=", value{index: new(of(i))}, value{index: new(of(j))}}, then: body}
	return g.grid([]int{i, j}, []index{of(sizeN), of(sizeN)}, others)
}
