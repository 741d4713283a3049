package loopgen

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const (
	maxArrays  = 8
	maxScalars = 3
	maxDepth   = 5
)

type random struct{ *rand.Rand }

func (r random) chance(percent int) bool { return r.IntN(100) < percent }

func pick[T any](r random, choices ...T) T { return choices[r.IntN(len(choices))] }

func shuffled[T any](r random, items ...T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// A generator grows one program.
type generator struct {
	random
	*Program
	counterTypes []ctype
	layouts      []layout
	// oddness is the chance, in percent, of each irregular construct. Regular nests reach deeper
	// into the optimizer, and irregular ones into its corners.
	oddness int
}

// Generate returns the program of a seed, with the containers, helpers and idioms of a language. Without
// a language the program is bare: a C function that is nothing but nests over its arguments.
// If shapes are named, it is made of those that suit the language, or failing that of any.
func Generate(seed uint64, language toolchain.Language, shapes ...string) *Program {
	bare, language := language == "", cmp.Or(language, toolchain.C)
	r := random{rand.New(rand.NewPCG(seed, 0))}
	for {
		g := newGenerator(r, &Program{seed: seed, language: language, bare: bare})
		choices := g.shapesAmong(shapes)
		for range pick(r, 1, 1, 1, 1, 2) {
			if len(g.arrays) <= maxArrays/2 {
				g.body = append(g.body, pick(r, choices...).make(g)...)
			}
		}
		if g.chance(10) {
			g.body = g.tileByHand(g.body)
		}
		g.restrict = g.restrict && !holds[swap](g.body)
		if !bare {
			g.furnish()
		}
		if g.Inputs() > runsPerProgram/2 {
			if r.chance(30) {
				g.plan = r.anyPlan(g.body)
			}
			return g.Program
		}
	}
}

// A shape is one thing that a program may be made of, with its weights among bare nests and among programs.
type shape struct {
	name            string
	make            func(*generator) []stmt
	bare, furnished int
}

func allShapes() []shape {
	return []shape{
		{"any", (*generator).anyNest, 5, 3},
		{"product", (*generator).product, 5, 4},
		{"stencil", (*generator).stencil, 2, 2},
		{"factorization", (*generator).factorization, 2, 1},
		{"scratch", (*generator).scratchRow, 2, 1},
		{"filter", (*generator).filter, 2, 1},
		{"sums", (*generator).orderedSums, 2, 2},
		{"iteration", (*generator).iteration, 1, 1},
		{"sparse", (*generator).sparseRows, 1, 1},
		{"table", (*generator).tableLookup, 2, 2},
		{"alignment", (*generator).alignment, 1, 1},
		{"wave", (*generator).wave, 3, 3},
		{"groups", (*generator).groups, 1, 1},
		{"divergent", (*generator).divergent, 5, 4},
		{"lines", (*generator).lines, 1, 1},
		{"solver", (*generator).blockLines, 1, 1},
		{"arms", (*generator).arms, 1, 1},
		{"upwind", (*generator).upwind, 1, 1},
		{"pairs", (*generator).pairs, 1, 2},
		{"channels", (*generator).channels, 2, 1},
		{"samples", (*generator).anyChannels, 1, 1},
		{"windows", (*generator).windows, 1, 1},
		{"long", (*generator).longBody, 1, 1},
		{"neighbours", (*generator).neighbours, 1, 2},
		{"walls", (*generator).walls, 1, 1},
		{"rims", (*generator).rims, 2, 2},
		{"ring", (*generator).ring, 1, 1},
		{"relaxation", (*generator).relaxation, 1, 1},
		{"magnitudes", (*generator).magnitudes, 1, 1},
		{"batches", (*generator).batches, 1, 1},
		{"blocks", (*generator).blocks, 2, 1},
		{"ragged", (*generator).raggedRows, 0, 1},
		{"stages", (*generator).stages, 0, 3},
		{"appended", (*generator).appended, 0, 2},
		{"members", (*generator).members, 0, 2},
		{"relay", (*generator).relay, 0, 2},
		{"expressions", (*generator).expressions, 0, 2},
		{"pixels", (*generator).pixels, 0, 1},
	}
}

// ShapeNames lists the shapes that programs are made of.
func ShapeNames() []string { return each(allShapes(), func(s shape) string { return s.name }) }

// Seed returns the seed that the program came from.
func (p *Program) Seed() uint64 { return p.seed }

// Inputs counts the calls on which the program is defined.
func (p *Program) Inputs() int {
	p.fitted = p.fit()
	return len(p.fitted.inputs)
}

// shapesAmong lists the named shapes, each as often as its weight says.
func (g *generator) shapesAmong(names []string) (choices []shape) {
	for _, s := range allShapes() {
		weight := s.furnished
		if g.bare {
			weight = s.bare
		}
		if (names == nil || slices.Contains(names, s.name)) && (s.name != "pixels" || g.hasNarrowIntegers()) {
			choices = append(choices, slices.Repeat([]shape{s}, weight)...)
		}
	}
	if choices == nil {
		return g.shapesAmong(nil)
	}
	return choices
}

// hasNarrowIntegers holds for unsigned arithmetic, which Fortran lacks.
func (g *generator) hasNarrowIntegers() bool { return g.language != toolchain.Fortran }

func newGenerator(r random, p *Program) *generator {
	g := &generator{random: r, Program: p, oddness: pick(r, 0, 3, 8, 20)}
	g.compute, g.restrict = pick[ctype](r, "f64", "f64", "f32", "f32", "u32", "u32", "u64"), r.chance(25)
	// C++'s header for complex numbers is slow to compile, so they come in runs of seeds.
	if !g.bare && g.language != toolchain.Rust && g.seed/64%4 == 0 && r.chance(15) {
		g.compute = complexType
	}
	if r.chance(12) {
		g.sizeHome = field
	}
	size := pick[ctype](r, "i32", "i32", "i32", "i64", "u64", "u32")
	switch g.language {
	case toolchain.Fortran:
		size = pick[ctype](r, "i32", "i32", "i32", "i64")
	case toolchain.Rust:
		size = pick[ctype](r, "u64", "u64", "u64", "u64", "i32", "i64")
	}
	for range sizeCount {
		g.variables = append(g.variables, variable{typ: size})
	}
	g.counterTypes, g.layouts = []ctype{size}, []layout{flat}
	if g.bare {
		if r.chance(15) {
			g.counterTypes = append(g.counterTypes, pick[ctype](r, "i32", "i64", "u32", "u64", "i16", "u8"))
		}
		g.layouts = pick(r, []layout{flat}, []layout{variableRows}, []layout{fixedRows}, []layout{flat, variableRows, fixedRows})
	} else {
		g.oddness /= 2
	}
	for range maxScalars {
		g.scalars = append(g.scalars, scalar{liveOut: r.chance(35)})
	}
	g.scalars = append(g.scalars, scalar{liveOut: true}) // the position
	return g
}

func (g *generator) odd() bool { return g.chance(g.oddness) }

func (g *generator) newCounter() int {
	g.variables = append(g.variables, variable{typ: pick(g.random, g.counterTypes...), liveOut: g.bare && g.chance(g.oddness/3)})
	return len(g.variables) - 1
}

// newVariable returns one of the type of the sizes.
func (g *generator) newVariable() int {
	g.variables = append(g.variables, variable{typ: g.variables[sizeN].typ})
	return len(g.variables) - 1
}

func (g *generator) anySize() index { return of(pick(g.random, sizeN, sizeM, sizeP)) }

// arrayOfRank returns an array that is already in use with the given chance, else a new one.
// When there is no room for another, the rank may differ from the one asked for.
func (g *generator) arrayOfRank(rank, reuse int) int {
	var usable, same []int
	for id := range g.arrays {
		if k := g.kind(id); k.below == nil && !k.home.isLocal() {
			if usable = append(usable, id); k.rank == rank {
				same = append(same, id)
			}
		}
	}
	switch full := len(g.arrays) >= maxArrays; {
	case len(same) > 0 && (full || g.chance(reuse)):
		return pick(g.random, same...)
	case full && len(usable) > 0:
		return pick(g.random, usable...)
	}
	if !g.bare && g.chance(6) {
		return g.newArray(rank, g.recordMembers()...)
	}
	return g.newArray(rank, g.elementType())
}

// newArray returns an array of a new kind.
func (g *generator) newArray(rank int, members ...ctype) int {
	k := kind{members: members, rank: rank, layout: pick(g.random, g.layouts...), row: sizeW, snug: !g.bare && g.chance(70)}
	if g.bare && k.layout == flat && g.odd() {
		k.row = pick(g.random, sizeN, sizeM)
	}
	g.kinds, g.arrays = append(g.kinds, k), append(g.arrays, len(g.kinds))
	return len(g.arrays) - 1
}

// twin returns a new array of the kind of another.
func (g *generator) twin(array int) int {
	g.arrays = append(g.arrays, g.arrays[array])
	return len(g.arrays) - 1
}

func (g *generator) elementType() ctype {
	switch {
	case g.chance(75), g.compute == complexType, !g.compute.isReal() && g.language == toolchain.Fortran:
		return g.compute
	case g.compute.isReal():
		return pick[ctype](g.random, "f32", "f64")
	}
	return pick[ctype](g.random, "i8", "u8", "i16", "u16", "i32", "u32", "i64")
}

func (g *generator) recordMembers() []ctype {
	switch {
	case g.chance(75), g.compute == complexType, !g.compute.isReal() && g.language == toolchain.Fortran:
		return slices.Repeat([]ctype{g.compute}, pick(g.random, 2, 2, 2, 3, 4, 5))
	case g.compute.isReal():
		return []ctype{"f64", "f32", "f32"}
	}
	return pick(g.random, []ctype{"u8", "u8", "u8"}, []ctype{"u16", "u16", "u16"}, []ctype{"u32", "i16", "u8", "i8"})
}

// at returns some member of an element. Subscripts that are missing are 0; spare ones are dropped.
func (g *generator) at(array int, subscripts ...index) value {
	k := g.kind(array)
	e := element{array: array, member: g.IntN(len(k.members)), subscripts: make([]index, k.rank)}
	copy(e.subscripts, subscripts)
	return value{element: &e}
}

// over returns an element of some array, subscripted by the counters in any order.
func (g *generator) over(reuse int, counters ...int) value {
	var subscripts []index
	for _, c := range shuffled(g.random, counters...) {
		subscripts = append(subscripts, g.subscript(c, counters))
	}
	return g.at(g.arrayOfRank(min(max(len(counters), 1), maxRank), reuse), subscripts...)
}

// subscript returns the counter, or now and then something less plain.
func (g *generator) subscript(counter int, scope []int) index {
	x := of(counter)
	if !g.odd() {
		return x
	}
	return pick(g.random,
		x.plus(1), x.plus(2), x.plusTimes(1, counter), x.plusTimes(1, counter).plus(1),
		x.plusTimes(1, pick(g.random, scope...)), constant(g.IntN(3)),
		g.anySize().plusTimes(-1, counter), constant(fixedRowLength-1).plusTimes(-1, counter),
		index{terms: x.terms, divisor: 2 + g.IntN(3), remainder: g.chance(50)},
		index{terms: x.terms, offset: 1, period: new(g.anySize())})
}

func (g *generator) anyScalar() value {
	id := g.IntN(maxScalars)
	return value{scalar: &id}
}

// span returns a loop over [lower, upper), now and then strided or backward.
func (g *generator) span(counter int, lower, upper index, body ...stmt) loop {
	l := loop{counter: counter, lower: []index{lower}, upper: []index{upper}, step: constant(1), body: body}
	l.downward, l.inclusive = g.odd(), g.chance(15)
	if g.odd() {
		l.step = pick(g.random, constant(2), constant(3), constant(4), of(sizeQ))
	}
	return l
}

// anyLoop returns a loop whose bounds are sizes or, with the given chance, depend on the scope.
func (g *generator) anyLoop(counter int, scope []int, triangular int, body ...stmt) loop {
	l := g.span(counter, constant(0), g.anySize(), body...)
	if len(scope) > 0 && g.chance(triangular) {
		bound := of(pick(g.random, scope...)).plus(g.IntN(2))
		if g.chance(50) {
			l.lower[0] = bound
		} else {
			l.upper[0] = bound
		}
	}
	if g.odd() {
		g.disturbBounds(&l, scope)
	}
	return l
}

func (g *generator) disturbBounds(l *loop, scope []int) {
	outer := g.anySize()
	if len(scope) > 0 {
		outer = of(pick(g.random, scope...))
	}
	switch g.IntN(7) {
	case 0:
		l.lower[0] = l.lower[0].plus(1 + g.IntN(2))
	case 1:
		l.upper[0] = l.upper[0].plus(g.IntN(5) - 2)
	case 2:
		l.upper[0] = constant(pick(g.random, 1, 2, 3, 5, 8, 17))
	case 3:
		l.upper = append(l.upper, outer.plus(g.IntN(9)))
	case 4:
		l.lower = append(l.lower, outer.plus(-g.IntN(6)))
	case 5:
		l.upper[0].divisor = 2 + g.IntN(3)
	case 6:
		l.lower[0] = index{terms: outer.terms, divisor: 2 + g.IntN(3), remainder: g.chance(50)}
	}
}

// anyNest returns a nest with no plan behind it.
func (g *generator) anyNest() []stmt {
	statements := 2 + g.IntN(4)
	return []stmt{g.anyLoopOver(nil, pick(g.random, 1, 2, 2, 2, 3, 3, 3, 4, maxDepth), &statements)}
}

// anyLoopOver returns loops nested to a depth. Budget counts the statements that may yet be added
// beside those on the way down.
func (g *generator) anyLoopOver(scope []int, depth int, budget *int) stmt {
	counter := g.newCounter()
	inner := append(slices.Clone(scope), counter)
	body := []stmt{g.anyStmt(inner, depth-1, budget)}
	for *budget > 0 && g.chance(45) {
		*budget--
		body = append(body, g.anyStmt(inner, g.IntN(depth), budget))
	}
	return g.anyLoop(counter, scope, 25, shuffled(g.random, body...)...)
}

func (g *generator) anyStmt(scope []int, depth int, budget *int) stmt {
	var s stmt
	if depth > 0 {
		s = g.anyLoopOver(scope, depth, budget)
	} else {
		s = g.anyAssignment(scope)
	}
	if !g.chance(4 + g.oddness) {
		return s
	}
	b := branch{condition: g.anyCondition(scope), then: []stmt{s}}
	if g.chance(35) {
		b.other = []stmt{g.anyAssignment(scope)}
	}
	return b
}

func (g *generator) anyCondition(scope []int) condition {
	if g.chance(50) {
		return condition{relation: pick(g.random, "<", ">="), left: g.anyPlace(scope), right: g.anyPlace(scope)}
	}
	left := of(pick(g.random, scope...)).plus(g.IntN(2))
	right := pick(g.random, of(pick(g.random, scope...)), g.anySize(), constant(g.IntN(4)))
	if g.chance(20) {
		left.divisor, left.remainder, right = 2+g.IntN(2), true, constant(g.IntN(2))
	}
	return condition{relation: pick(g.random, "<", ">=", "==", "!="), left: value{index: &left}, right: value{index: &right}}
}

func (g *generator) anyAssignment(scope []int) stmt {
	target := g.anyPlace(scope)
	switch source := g.anyValue(scope, g.IntN(3)); {
	case target.element != nil && g.chance(g.oddness/3):
		return g.scatter(*target.element, source, scope)
	case g.chance(50):
		return assignment{target, g.accumulate(target, source)}
	case g.chance(8):
		return assignment{target, target}
	default:
		return assignment{target, source}
	}
}

// anyPlace returns a scalar or an element. Neighbours of the same element make dependences.
func (g *generator) anyPlace(scope []int) value {
	if g.chance(25) {
		return g.anyScalar()
	}
	counters := shuffled(g.random, scope...)[:min(len(scope), pick(g.random, 1, 2, 2, 2, 3))]
	v := g.over(60, counters...)
	for d, x := range v.element.subscripts {
		v.element.subscripts[d] = x.plus(pick(g.random, 0, 0, 0, 0, 1, 2))
	}
	return v
}
