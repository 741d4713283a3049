package schedule

import (
	"cmp"
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// An axis is a candidate for a loop: a function of each statement's instances.
type axis struct {
	id int
	// rows, shifts and leads are indexed by origin. The function is row + shift, and the lead is
	// the coordinate that it runs over, or -1.
	rows   []isl.Aff
	shifts []float64
	leads  []int
	// parallel says that it has distance 0 in all dependences of the group that it was made for.
	parallel bool
	// tiled says that its rows count tiles already.
	tiled bool
}

func (p *planner) newAxis() *axis {
	n := len(p.origins)
	x := &axis{id: len(p.axes), rows: make([]isl.Aff, n), shifts: make([]float64, n), leads: slices.Repeat([]int{-1}, n)}
	p.axes = append(p.axes, x)
	return x
}

// at returns the axis as { Stmt[] -> [x] }.
func (x *axis) at(o *origin) isl.Aff { return x.rows[o.index].AddConstantInt(int(x.shifts[o.index])) }

// together returns { From[] -> To[] }: the pairs in one iteration of x.
func (x *axis) together(from, to *origin) isl.Map {
	return x.at(from).ToMap().ApplyRange(x.at(to).ToMap().Reverse())
}

func (x *axis) distance(d *dependence) span {
	from, to := d.from.index, d.to.index
	s, shift := d.distance(x.rows[from], x.rows[to]), x.shifts[to]-x.shifts[from]
	return span{s.low + shift, s.high + shift}
}

func (x *axis) loop() *cost.Loop { return &cost.Loop{Axis: x.id, Leads: x.leads, Parallel: x.parallel} }

func (x *axis) tiles(size int64) *cost.Loop {
	l := x.loop()
	l.Tile = size
	return l
}

// axesOf returns the loops that could enclose all of g: at most one for each free coordinate of
// its heaviest statement. No dependence points backward along any of them, so they can be tiled
// and nested in any order.
func (p *planner) axesOf(g *group) []*axis {
	if g.aligned {
		return g.axes
	}
	g.aligned = true
	origins := g.byWeight()
	for _, c := range g.free(origins[0]) {
		if x := p.align(g, origins, c); x != nil {
			g.axes = append(g.axes, x)
		}
	}
	return g.axes
}

// byWeight returns the statements of g, the heaviest first.
func (g *group) byWeight() []*origin {
	origins := g.origins()
	slices.SortStableFunc(origins, func(x, y *origin) int { return cmp.Compare(g.weight(y), g.weight(x)) })
	return origins
}

// weight returns the instances of o in one iteration of the outer loops.
func (g *group) weight(o *origin) float64 {
	n := o.work.Density
	for _, c := range g.free(o) {
		n *= o.work.Extents[c]
	}
	return n
}

// align finds for each statement the coordinate and the shift that go with coordinate c of the first.
func (p *planner) align(g *group, origins []*origin, c int) *axis {
	x := p.newAxis()
	placed, left := []*origin{}, slices.Clone(origins)
	for len(left) > 0 {
		// A statement that is tied to a placed one has the fewest choices.
		next := max(0, slices.IndexFunc(left, func(o *origin) bool {
			return slices.ContainsFunc(g.dependences, func(d *dependence) bool {
				return d.from.origin == o && slices.Contains(placed, d.to.origin) || d.to.origin == o && slices.Contains(placed, d.from.origin)
			})
		}))
		o, candidates := left[next], []int{c}
		if len(placed) > 0 {
			candidates = g.free(o)
			slices.SortStableFunc(candidates, func(c, e int) int { return x.votes(placed, o, e) - x.votes(placed, o, c) })
		}
		placed, left = append(placed, o), slices.Delete(left, next, next+1)
		if !slices.ContainsFunc(candidates, func(c int) bool { return x.place(g, o, c, placed) }) {
			return nil
		}
	}
	x.parallel = !slices.ContainsFunc(g.dependences, func(d *dependence) bool { return x.distance(d) != span{} })
	return x
}

// votes counts the subscripts in which coordinate c of o stands where the axis does in a placed
// statement. Those of larger arrays count more, and sharing a source loop breaks ties.
func (x *axis) votes(placed []*origin, o *origin, c int) int {
	votes := 0
	for _, other := range placed {
		lead := x.leads[other.index]
		if c == lead && other.SharedLoops(o.Placed) > c {
			votes++
		}
		for _, mine := range o.work.Refs {
			for _, theirs := range other.work.Refs {
				for d := 0; mine.Array == theirs.Array && d < len(mine.Coefs); d++ {
					if mine.Coefs[d][c] != 0 && mine.Coefs[d][c] == theirs.Coefs[d][lead] {
						votes += 2 << (2 * len(mine.Coefs))
					}
				}
			}
		}
	}
	return votes
}

// place gives o the coordinate c if some shift keeps its dependences with the placed statements.
func (x *axis) place(g *group, o *origin, c int, placed []*origin) bool {
	x.rows[o.index], x.shifts[o.index], x.leads[o.index] = o.coords[c], 0, c
	least, most := math.Inf(-1), math.Inf(1)
	for _, d := range g.dependences {
		from, to := d.from.origin, d.to.origin
		if d.commutes || from != o && to != o || !slices.Contains(placed, from) || !slices.Contains(placed, to) {
			continue
		}
		switch low := x.distance(d).low; {
		case math.IsInf(low, 0) || from == to && low < 0:
			return false
		case from == to:
		case to == o:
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
		x.shifts[o.index] = min(max(0, least), most)
	case !math.IsInf(least, 0):
		x.shifts[o.index] = least
	case !math.IsInf(most, 0):
		x.shifts[o.index] = most
	}
	return true
}

// fallsApartAlong reports whether some statement shares at most one of its iterations of x with any other, as a
// backward loop does with a forward one. The cost model would credit their loop with reuse that it does not have.
func (g *group) fallsApartAlong(x *axis) bool {
	origins := g.origins()
	values := make([]isl.Set, len(origins))
	for i, o := range origins {
		values[i] = o.Times.Domain().Apply(x.at(o).ToMap())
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
func (p *planner) parallelAxes(g *group) []*axis {
	var parallel []*axis
	for _, x := range p.axesOf(g) {
		if x.parallel && !slices.ContainsFunc(parallel, func(y *axis) bool {
			return slices.ContainsFunc(g.parts, func(part *part) bool { return x.leads[part.index] == y.leads[part.index] })
		}) {
			parallel = append(parallel, x)
		}
	}
	return parallel
}
