package loopgen

import "slices"

// The nests of this file carry a value along their inner loops, and run in lanes as waves or as lines.

// alignment returns an edit distance, in a full table or in two rows that swap.
func (g *generator) alignment() []stmt {
	i, j := g.newCounter(), g.newCounter()
	cost := apply(distance, g.at(g.arrayOfRank(1, 0), of(i)), g.at(g.arrayOfRank(1, 20), of(j)))
	best := func(above, before, diagonal value) value {
		return apply(leastOfThree, apply(add, above, number("1")), apply(add, before, number("1")), apply(add, diagonal, cost))
	}
	if g.chance(50) {
		table := g.arrayOfRank(2, 0)
		cell := func(down, along int) value { return g.at(table, of(i).plus(down), of(j).plus(along)) }
		return g.grid([]int{i, j}, g.anyExtents(2), assignment{cell(1, 1), best(cell(0, 1), cell(1, 0), cell(0, 0))})
	}
	previous := g.newArray(1, g.elementType())
	current := g.twin(previous)
	cell := assignment{g.at(current, of(j).plus(1)), best(g.at(previous, of(j).plus(1)), g.at(current, of(j)), g.at(previous, of(j)))}
	return []stmt{g.span(i, constant(0), of(sizeN),
		assignment{g.at(current), value{index: new(of(i))}}, g.span(j, constant(0), of(sizeM), cell), swap{previous, current})}
}

// wave returns a recurrence in two dimensions with any neighbours, in a table, in one row, or in rows that take turns.
func (g *generator) wave() []stmt {
	i, j := g.newCounter(), g.newCounter()
	rows, rank := []int{0}, pick(g.random, 1, 1, 2, 2)
	rows[0] = g.newArray(rank, g.elementType())
	for rank == 1 && len(rows) < 3 && g.chance(45) {
		rows = append(rows, g.twin(rows[0]))
	}
	// The cell that is computed lies at (2, 2), so that its neighbours have subscripts.
	cell := func(array, down, along int) value {
		return g.at(array, []index{of(i).plus(down), of(j).plus(along)}[2-rank:]...)
	}
	inputs := []value{g.at(g.arrayOfRank(1, 0), of(i)), g.at(g.arrayOfRank(1, 0), of(j)), g.point(g.arrayOfRank(2, 0), i, j), {index: new(of(j))}}
	here, carried, kept := cell(rows[0], 2, 2), value{scalar: new(0)}, value{scalar: new(1)}
	operand := func() value {
		if g.chance(30) {
			return pick(g.random, append(inputs, carried)...)
		}
		return cell(pick(g.random, rows...), pick(g.random, 0, 1, 1, 1, 2, 2, 3), pick(g.random, 0, 1, 1, 2, 2, 3))
	}
	source := g.damp(apply(add, cell(rows[0], 2, 1), operand()), apply(least, cell(rows[len(rows)-1], 1, 2), operand()))
	inner := []stmt{assignment{here, source}}
	if g.chance(30) {
		other := pick(g.random, []stmt{assignment{here, operand()}}, []stmt{assignment{here, operand()}}, nil)
		inner = []stmt{branch{condition{"<", operand(), operand()}, inner, other}}
	}
	if g.chance(35) {
		inner = slices.Concat([]stmt{assignment{kept, here}}, inner, []stmt{assignment{carried, kept}})
	}
	if g.chance(30) {
		second := cell(g.twin(rows[0]), 2, 2)
		inner = slices.Insert(inner, g.IntN(len(inner)+1), stmt(assignment{second, g.damp(second, operand())}))
	}
	if most := g.result(2); g.chance(30) {
		inner = append(inner, pick[stmt](g.random,
			assignment{most, apply(least, most, here)}, assignment{most, apply(choose, most, here, here, most)}, assignment{most, apply(add, most, here)}))
	}
	first := pick(g.random, constant(0), constant(0), constant(0), of(i))
	row := []stmt{assignment{carried, pick(g.random, g.literal(), inputs[0])}, g.span(j, first, pick(g.random, of(sizeM), of(sizeM), of(i).plus(9)), inner...)}
	if g.chance(50) {
		row = slices.Insert(row, 1, stmt(assignment{g.at(rows[0], []index{of(i).plus(2), constant(1)}[2-rank:]...), value{index: new(of(i))}}))
	}
	if g.chance(25) {
		row = append(row, assignment{g.point(g.arrayOfRank(1, 0), i), carried})
	}
	for k := range rows[1:] {
		row = append(row, swap{rows[k], rows[k+1]})
	}
	return []stmt{g.span(i, constant(0), of(sizeN), row...)}
}

// lines returns independent lines or columns, each solved by a sweep forward into a scratch array and one back.
func (g *generator) lines() []stmt {
	outer, k, back := g.newCounters(pick(g.random, 1, 1, 2)), g.newCounter(), g.newCounter()
	scratch, axis := g.arrayOfRank(1, 0), pick(g.random, 0, len(outer))
	if !g.bare && g.chance(50) {
		scratch = g.localArray(1, g.compute)
	}
	on := func(array int, along index) value {
		var subscripts []index
		for _, c := range outer {
			subscripts = append(subscripts, of(c))
		}
		return g.at(array, slices.Insert(subscripts, axis, along)...)
	}
	in, out := g.arrayOfRank(len(outer)+1, 10), g.arrayOfRank(len(outer)+1, 15)
	var forward stmt = assignment{g.at(scratch, of(k).plus(1)), g.damp(on(in, of(k)), g.at(scratch, of(k)))}
	if g.chance(30) {
		forward = branch{condition{"<", on(in, of(k)), g.at(scratch, of(k))}, []stmt{forward}, []stmt{assignment{g.at(scratch, of(k).plus(1)), g.literal()}}}
	}
	backward := g.span(back, constant(0), of(sizeP),
		assignment{on(out, of(back)), g.subtract(g.at(scratch, of(back).plus(g.IntN(2))), on(out, of(back).plus(1)), on(in, of(back)))})
	backward.downward = true
	body := []stmt{assignment{g.at(scratch), on(in, constant(0))}, g.span(k, constant(0), of(sizeP), forward), backward}
	if g.chance(20) {
		body = []stmt{branch{condition: condition{"<", on(in, constant(0)), on(in, constant(1))}, then: body}}
	}
	return g.grid(outer, g.anyExtents(len(outer)), body...)
}

// blockLines returns lines that are each solved in small blocks, with scratch arrays that may outlive the nest.
func (g *generator) blockLines() []stmt {
	line, side := g.newCounter(), constant(pick(g.random, 2, 2, 3))
	blocks, work := g.newArray(3, g.compute), g.newArray(2, g.compute)
	if !g.bare && g.chance(50) {
		blocks, work = g.localArray(3, g.compute), g.localArray(2, g.compute)
	}
	in := g.newArray(3, g.compute)
	out := pick(g.random, in, g.twin(in))
	// along puts a loop over the points of the line around nests over a block.
	along := func(nests ...func(point index, row, column int) stmt) loop {
		point := g.newCounter()
		var body []stmt
		for _, nest := range nests {
			c := g.newCounters(2)
			body = append(body, g.grid(c, []index{side, side}, nest(of(point), c[0], c[1]))...)
		}
		return g.span(point, constant(0), of(sizeP), body...)
	}
	// Unless the first sweep sets all that the second reads, a line sees what the one before has left.
	ahead := pick(g.random, 0, 0, 0, 1)
	set := along(func(p index, r, c int) stmt {
		return assignment{g.at(blocks, p, of(r), of(c)), g.combine(g.at(in, of(line), p, of(r)), g.at(in, of(line), p.plus(1), of(c)))}
	})
	forward := along(
		func(p index, r, c int) stmt {
			return assignment{g.point(work, r, c), g.damp(g.at(blocks, p.plus(ahead), of(r), of(c)), g.at(blocks, p, of(c), of(r)))}
		},
		func(p index, r, c int) stmt {
			next := g.at(out, of(line), p.plus(1), of(r))
			return assignment{next, g.subtract(next, g.point(work, r, c), g.at(out, of(line), p, of(c)))}
		},
		func(p index, r, c int) stmt {
			return assignment{g.at(blocks, p, of(r), of(c)), g.damp(g.point(work, c, r), g.at(out, of(line), p, of(r)))}
		})
	backward := along(func(p index, r, c int) stmt {
		here := g.at(out, of(line), p, of(r))
		return assignment{here, g.subtract(here, g.at(blocks, p, of(r), of(c)), g.at(out, of(line), p.plus(1), of(c)))}
	})
	backward.downward = true
	return g.grid([]int{line}, []index{of(sizeN)}, set, forward, backward)
}

// arms returns a branch on data whose arms pass elements to each other, forward or backward.
func (g *generator) arms() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 1, 2))
	arrays := []int{g.newArray(len(extents), g.compute)}
	arrays = append(arrays, g.twin(arrays[0]), g.twin(arrays[0]))
	return g.pass(extents, false, func(at ...int) []stmt {
		near := func() value {
			v := g.point(pick(g.random, arrays...), at...)
			v.element.subscripts[len(at)-1].offset = pick(g.random, 0, 0, 1, 2)
			return v
		}
		arm := func() []stmt { return []stmt{assignment{near(), g.damp(near(), g.pointwise(0, at...))}} }
		return []stmt{branch{condition{"<", g.point(g.arrayOfRank(len(at), 0), at...), g.pointwise(0, at...)}, arm(), arm()}}
	})
}
