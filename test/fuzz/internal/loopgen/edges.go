package loopgen

import "slices"

// The stencils of this file deal with the edges of their grids inside the loops.

// walls returns a stencil in which a point at the edge stands in for the neighbour that it lacks.
func (g *generator) walls() []stmt {
	extents := g.anyExtents(pick(g.random, 2, 2, 3))
	from := g.newArray(len(extents), g.elementType())
	return g.pass(extents, g.chance(15), func(at ...int) []stmt {
		sum := g.point(from, at...)
		for d := range at {
			for _, x := range []index{{offset: -1, edge: &index{}}, {offset: 1, edge: new(extents[d].plus(-1))}} {
				if near := g.point(from, at...); g.chance(75) {
					near.element.subscripts[d] = x.plusTimes(1, at[d])
					sum = g.combine(sum, near)
				}
			}
		}
		return []stmt{assignment{g.point(pick(g.random, g.twin(from), g.twin(from), from), at...), sum}}
	})
}

// rims returns a stencil that tests the counters, to leave out the neighbours beyond an edge or to treat the rim apart.
func (g *generator) rims() []stmt {
	extents := g.anyExtents(pick(g.random, 1, 2, 2, 3))
	from, sum := g.newArray(len(extents), g.elementType()), g.anyScalar()
	return g.pass(extents, g.chance(15), func(at ...int) []stmt {
		target := g.point(pick(g.random, g.twin(from), g.twin(from), g.twin(from), from), at...)
		body, apart := []stmt{assignment{sum, g.point(from, at...)}}, g.chance(30)
		var tests []condition
		for d, c := range at {
			for _, step := range []int{-1 - g.IntN(2), 1 + g.IntN(2)} {
				test := condition{">=", value{index: new(of(c))}, value{index: new(constant(-step))}}
				if step > 0 {
					test = condition{"<", value{index: new(of(c).plus(step))}, value{index: &extents[d]}}
				}
				near := g.point(from, at...)
				near.element.subscripts[d].offset = step
				switch term := (assignment{sum, g.accumulate(sum, near)}); {
				case g.chance(20):
				case apart:
					body, tests = append(body, term), append(tests, test)
				default:
					body = append(body, branch{condition: test, then: []stmt{term}})
				}
			}
		}
		body = append(body, assignment{target, sum})
		for _, test := range tests {
			body = []stmt{branch{condition: test, then: body, other: []stmt{assignment{target, number("1")}}}}
		}
		return body
	})
}

// ring returns a sum over the points around each point, without the point itself and those beyond an edge.
func (g *generator) ring() []stmt {
	if g.hasUnsignedIndex() {
		return g.rims()
	}
	extents, steps, from, sum := g.anyExtents(2), g.newCounters(2), g.narrowArray(2), g.anyScalar()
	return g.pass(extents, false, func(at ...int) []stmt {
		there := []index{of(at[0]).plusTimes(1, steps[0]), of(at[1]).plusTimes(1, steps[1])}
		term := []stmt{assignment{sum, g.accumulate(sum, g.at(from, there...))}}
		for d := range there {
			term = []stmt{branch{condition: condition{"<", value{index: &there[d]}, value{index: &extents[d]}}, then: term}}
			term = []stmt{branch{condition: condition{">=", value{index: &there[d]}, value{index: &index{}}}, then: term}}
		}
		moves := func(d int) condition { return condition{"!=", value{index: new(of(steps[d]))}, value{index: &index{}}} }
		window := []stmt{branch{condition: moves(0), then: term, other: []stmt{branch{condition: moves(1), then: term}}}}
		for _, c := range slices.Backward(steps) {
			window = []stmt{g.span(c, constant(-1), constant(2), window...)}
		}
		return slices.Concat([]stmt{assignment{sum, g.literal()}}, window, []stmt{assignment{g.point(g.twin(from), at...), sum}})
	})
}
