package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// An axis is a candidate for a loop: a function of each statement's instances.
type axis struct {
	// All three are indexed by statement. The function is row + shift, and runs over the coordinate, or -1.
	rows   []isl.Aff
	shifts []float64
	coords []int
	// skews has the factor of each coordinate in a row, unless that is its own coordinate alone.
	skews map[*statement][]int64
	// edges says, from 1, which subscript of its anchor a row also holds: that of a border such as u[n-1][j].
	edges map[*statement]int
	// parallel says that it has distance 0 in all dependences of the group that it was made for.
	parallel bool
}

func (n *nest) newAxis() *axis {
	count := len(n.statements)
	return &axis{rows: make([]isl.Aff, count), shifts: make([]float64, count), coords: slices.Repeat([]int{-1}, count)}
}

// coordsOf returns the coordinate that a loop runs over in each statement.
func coordsOf(l *looptree.Loop) []int {
	coords := make([]int, len(l.Rows))
	for i, row := range l.Rows {
		coords[i] = row.Coord
	}
	return coords
}

// at returns the axis as { Stmt[] -> [x] }.
func (x *axis) at(st *statement) isl.Aff {
	return x.rows[st.index].AddConstantInt(int(x.shifts[st.index]))
}

// together returns { From[] -> To[] }: the pairs in one iteration of x.
func (x *axis) together(from, to *statement) isl.Map {
	return x.at(from).ToMap().ApplyRange(x.at(to).ToMap().Reverse())
}

func (x *axis) distance(d *dependence) span {
	from, to := d.from.index, d.to.index
	s, shift := d.distance(x.rows[from], x.rows[to]), x.shifts[to]-x.shifts[from]
	return span{s.low + shift, s.high + shift}
}

// axesOf returns the loops that could enclose all of g: at most one for each free coordinate of
// its heaviest statement. No dependence points backward along any of them, so they can be tiled
// and nested in any order.
func (n *nest) axesOf(g *group) []*axis {
	if g.aligned {
		return g.axes
	}
	g.aligned = true
	statements := g.byWeight()
	for _, c := range g.free(statements[0]) {
		if x := n.align(g, statements, c); x != nil {
			g.axes = append(g.axes, x)
		}
	}
	return g.axes
}

// byWeight returns the statements of g, the heaviest first.
func (g *group) byWeight() []*statement {
	statements := g.statements()
	slices.SortStableFunc(statements, func(x, y *statement) int { return cmp.Compare(g.weight(y), g.weight(x)) })
	return statements
}

// weight returns the instances of st in one iteration of the outer loops.
func (g *group) weight(st *statement) float64 {
	instances := st.box.Density
	for _, c := range g.free(st) {
		instances *= st.box.Extents[c]
	}
	return instances
}

// align finds for each statement the coordinate and the shift that go with coordinate c of the first.
func (n *nest) align(g *group, statements []*statement, c int) *axis {
	x := n.newAxis()
	placed, left := []*statement{}, slices.Clone(statements)
	for len(left) > 0 {
		// A statement that is tied to a placed one has the fewest choices.
		next := max(0, slices.IndexFunc(left, func(st *statement) bool {
			return slices.ContainsFunc(g.dependences, func(d *dependence) bool {
				return d.from.statement == st && slices.Contains(placed, d.to.statement) || d.to.statement == st && slices.Contains(placed, d.from.statement)
			})
		}))
		st, candidates := left[next], []int{c}
		if len(placed) > 0 {
			candidates = g.free(st)
			slices.SortStableFunc(candidates, func(c, e int) int { return x.votes(placed, st, e) - x.votes(placed, st, c) })
		}
		placed, left = append(placed, st), slices.Delete(left, next, next+1)
		if !slices.ContainsFunc(candidates, func(c int) bool { return x.place(g, st, c, placed) }) {
			return nil
		}
	}
	x.parallel = !slices.ContainsFunc(g.dependences, func(d *dependence) bool { return x.distance(d) != span{} })
	return x
}

// votes counts the subscripts in which coordinate c of st stands where the axis does in a placed
// statement. Those of larger arrays count more, and sharing a source loop breaks ties.
func (x *axis) votes(placed []*statement, st *statement, c int) int {
	votes := 0
	for _, other := range placed {
		coord := x.coords[other.index]
		if c == coord && other.SharedLoops(st.Placed) > c {
			votes++
		}
		for _, mine := range st.box.Refs {
			for _, theirs := range other.box.Refs {
				for d := 0; mine.Array == theirs.Array && d < len(mine.Coefs); d++ {
					if mine.Coefs[d][c] != 0 && mine.Coefs[d][c] == theirs.Coefs[d][coord] {
						votes += 2 << (2 * len(mine.Coefs))
					}
				}
			}
		}
	}
	return votes
}

// place gives st the coordinate c if some shift keeps its dependences with the placed statements.
func (x *axis) place(g *group, st *statement, c int, placed []*statement) bool {
	x.rows[st.index], x.shifts[st.index], x.coords[st.index] = st.Coords[c], 0, c
	least, most := math.Inf(-1), math.Inf(1)
	for _, d := range g.dependences {
		from, to := d.from.statement, d.to.statement
		if d.commutes || from != st && to != st || !slices.Contains(placed, from) || !slices.Contains(placed, to) {
			continue
		}
		switch low := x.distance(d).low; {
		case math.IsInf(low, 0) || from == to && low < 0:
			return false
		case from == to:
		case to == st:
			least = max(least, -low)
		default:
			most = min(most, low)
		}
	}
	// The tightest shift keeps what one statement passes to another close.
	switch {
	case least > most:
		return false
	case !math.IsInf(least, 0) && !math.IsInf(most, 0):
		x.shifts[st.index] = min(max(0, least), most)
	case !math.IsInf(least, 0):
		x.shifts[st.index] = least
	case !math.IsInf(most, 0):
		x.shifts[st.index] = most
	}
	return true
}

// fallsApartAlong reports whether some statement shares at most one of its iterations of x with any other, as a
// backward loop does with a forward one. The cost model would credit their loop with reuse that it does not have.
func (g *group) fallsApartAlong(x *axis) bool {
	statements := g.statements()
	values := make([]isl.Set, len(statements))
	for i, st := range statements {
		values[i] = st.Times.Domain().Apply(x.at(st).ToMap())
	}
	for i, mine := range values {
		others := slices.Concat(values[:i], values[i+1:])
		if len(others) > 0 && !slices.ContainsFunc(others, func(other isl.Set) bool { return runTogether(mine, other) }) {
			return true
		}
	}
	return false
}

func runTogether(values, others isl.Set) bool {
	both := values.Intersect(others)
	return !both.IsEmpty() && (!both.IsSingleton() || values.IsSingleton() || others.IsSingleton())
}

// parallelAxes returns those axes of g that carry nothing, and run over different coordinates.
func (n *nest) parallelAxes(g *group) []*axis {
	var parallel []*axis
	for _, x := range n.axesOf(g) {
		if x.parallel && !slices.ContainsFunc(parallel, func(y *axis) bool {
			return slices.ContainsFunc(g.pieces, func(piece *piece) bool { return x.coords[piece.index] == y.coords[piece.index] })
		}) {
			parallel = append(parallel, x)
		}
	}
	return parallel
}

// heaviest returns the first piece of the statement with the most instances.
func (g *group) heaviest() *piece {
	if g.heaviestPiece == nil {
		g.heaviestPiece = slices.MaxFunc(g.pieces, func(x, y *piece) int { return cmp.Compare(g.weight(x.statement), g.weight(y.statement)) })
	}
	return g.heaviestPiece
}

// isShifted reports whether some statements lag behind others. In vectors they would load across what was just stored, which stalls.
func (x *axis) isShifted() bool { return slices.Min(x.shifts) != slices.Max(x.shifts) }
