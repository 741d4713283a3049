package schedule

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A part is a statement's instances, or after a split some of them.
type part struct {
	*origin
	domain isl.Set
	// cut is nil for a whole statement.
	cut *cut
}

// A dependence orders instances of two parts that touch one cell.
type dependence struct {
	from, to *part
	// pairs is { From[] -> To[] } and is not empty.
	pairs isl.Map
	// glued asks that the two stay in one loop.
	glued bool
	// commutes says that the two are updates which give the same result in either order. They may swap,
	// but not run at the same time.
	commutes  bool
	distances map[[2]isl.Aff]span
}

// A span is a range of distances. Those past maxDistance count as unbounded.
type span struct{ low, high float64 }

const maxDistance = 16

// distance returns the range of to - from, where these are functions of the two statements.
func (d *dependence) distance(from, to isl.Aff) span {
	key := [2]isl.Aff{from, to}
	s, ok := d.distances[key]
	if !ok {
		deltas := d.pairs.ApplyDomain(from.ToMap()).ApplyRange(to.ToMap()).Deltas()
		s = span{math.Inf(-1), math.Inf(1)}
		if low, ok := deltas.DimMinVal(0).Int64(); ok && low >= -maxDistance {
			s.low = float64(min(low, maxDistance))
			if high, ok := deltas.DimMaxVal(0).Int64(); ok && high <= maxDistance {
				s.high = float64(high)
			}
		}
		d.distances[key] = s
	}
	return s
}

// restricted returns d for some of its pairs, or nil if there are none.
func (d *dependence) restricted(from, to *part, pairs isl.Map) *dependence {
	if pairs.IsEmpty() {
		return nil
	}
	return &dependence{from, to, pairs.Coalesce(), d.glued, d.commutes, map[[2]isl.Aff]span{}}
}

// A group is parts that are still to be ordered within one iteration of the loops chosen so far.
type group struct {
	// parts are in source order.
	parts []*part
	// dependences are those that the loops so far do not carry.
	dependences []*dependence
	// outer are the axes of those loops.
	outer []*axis

	// What follows is worked out on demand, and kept.
	axes       []*axis
	aligned    bool
	inner      map[*axis]*group
	subsets    map[string]*group
	splits     map[splitKey]*group
	packable   map[*cost.Ref]bool
	band       []*axis
	banded     bool
	sourceAxes map[int]*axis
	interiors  map[*axis][]isl.Set
}

func newGroup(parts []*part, dependences []*dependence, outer []*axis) *group {
	return &group{
		parts: parts, dependences: dependences, outer: outer,
		inner: map[*axis]*group{}, subsets: map[string]*group{}, splits: map[splitKey]*group{}, packable: map[*cost.Ref]bool{},
		sourceAxes: map[int]*axis{}, interiors: map[*axis][]isl.Set{},
	}
}

// origins returns the statements of the parts, each once.
func (g *group) origins() []*origin {
	var origins []*origin
	for _, p := range g.parts {
		if !slices.Contains(origins, p.origin) {
			origins = append(origins, p.origin)
		}
	}
	return origins
}

// free returns the coordinates of o that no outer loop fixes.
func (g *group) free(o *origin) []int {
	var free []int
	for c := range o.coords {
		if !slices.ContainsFunc(g.outer, func(x *axis) bool { return x.leads[o.index] == c }) {
			free = append(free, c)
		}
	}
	return free
}

// within returns the group inside one iteration of x.
func (g *group) within(x *axis) *group {
	if g.inner[x] == nil {
		var left []*dependence
		for _, d := range g.dependences {
			if s := x.distance(d); s.low > 0 {
				continue
			} else if s != (span{}) {
				d = d.restricted(d.from, d.to, d.pairs.Intersect(x.together(d.from.origin, d.to.origin)))
			}
			if d != nil {
				left = append(left, d)
			}
		}
		g.inner[x] = newGroup(g.parts, left, append(slices.Clip(g.outer), x))
	}
	return g.inner[x]
}

// subset returns the group of some of the parts.
func (g *group) subset(parts []*part) *group {
	if len(parts) == len(g.parts) {
		return g
	}
	key := make([]byte, len(g.parts))
	var sorted []*part
	for i, p := range g.parts {
		if slices.Contains(parts, p) {
			key[i], sorted = 1, append(sorted, p)
		}
	}
	if g.subsets[string(key)] == nil {
		g.subsets[string(key)] = newGroup(sorted, slices.DeleteFunc(slices.Clone(g.dependences), func(d *dependence) bool {
			return !slices.Contains(parts, d.from) || !slices.Contains(parts, d.to)
		}), g.outer)
	}
	return g.subsets[string(key)]
}

// components returns the sets of parts that depend on each other in a cycle, in an order that
// keeps the other dependences and is as near to that of the source as can be.
func (g *group) components() [][]*part {
	n := len(g.parts)
	reaches := make([][]bool, n)
	for i := range reaches {
		reaches[i] = make([]bool, n)
		reaches[i][i] = true
	}
	for _, d := range g.dependences {
		from, to := slices.Index(g.parts, d.from), slices.Index(g.parts, d.to)
		reaches[from][to] = reaches[from][to] || !d.commutes || d.glued
		reaches[to][from] = reaches[to][from] || d.glued
	}
	for via := range n {
		for from := range n {
			for to := 0; to < n && reaches[from][via]; to++ {
				reaches[from][to] = reaches[from][to] || reaches[via][to]
			}
		}
	}
	var components [][]*part
	placed := make([]bool, n)
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		var members []*part
		for j := range n {
			if reaches[i][j] && reaches[j][i] {
				placed[j], members = true, append(members, g.parts[j])
			}
		}
		for j := range n {
			if reaches[j][i] {
				place(j)
			}
		}
		components = append(components, members)
	}
	for i := range n {
		place(i)
	}
	return components
}

// wholeGroup returns all statements with their memory-based dependences, and notes in p.carried
// which source loops carry them.
func (p *planner) wholeGroup() *group {
	var parts []*part
	for _, o := range p.origins {
		parts = append(parts, &part{origin: o, domain: o.Times.Domain()})
	}
	var dependences []*dependence
	updates := dataflow.Updates(p.a, p.s)
	for _, from := range parts {
		for _, to := range parts {
			if from.index > to.index && from.SharedLoops(to.Placed) == 0 {
				continue
			}
			for _, commutes := range []bool{false, true} {
				if d := p.dependence(from, to, func(x, y *scop.Access) bool { return updates.Commute(x, y) == commutes }); d != nil {
					d.commutes, dependences = commutes, append(dependences, d)
				}
			}
		}
	}
	return newGroup(parts, dependences, nil)
}

// dependence returns the one between the chosen accesses of two parts, or nil.
func (p *planner) dependence(from, to *part, chosen func(x, y *scop.Access) bool) *dependence {
	var conflicts []isl.Map
	var seen [][3]isl.Text
	scalar := false
	for _, x := range from.touches {
		for _, y := range to.touches {
			// A load and a store of one element conflict with the same instances.
			key := [3]isl.Text{x.Access.Latest, y.Access.Latest, isl.Text(x.Array.Name)}
			if x.MayConflict(y) && chosen(x.Access, y.Access) && !slices.Contains(seen, key) {
				conflicts, seen, scalar = append(conflicts, x.SameCell(y)), append(seen, key), scalar || p.passesScalar(x)
			}
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	shared, pairs := from.SharedLoops(to.Placed), conflicts[0]
	for _, more := range conflicts[1:] {
		pairs = pairs.Union(more)
	}
	pairs = pairs.Coalesce()
	ordered := pairs.Space().EmptyMap()
	add := func(pairs isl.Map) bool {
		found := false
		for _, piece := range pairs.BasicMaps() {
			if !piece.ToMap().IntersectParams(p.context).IsEmpty() {
				ordered, found = ordered.Union(piece.ToMap()), true
			}
		}
		return found
	}
	for d := range shared {
		if add(pairs.OrderLT(isl.In, d, isl.Out, d)) {
			p.carried[carrier{from.Loops[d], from.origin, to.origin}] = true
		}
		pairs = pairs.Equate(isl.In, d, isl.Out, d)
	}
	if from.index < to.index {
		add(pairs)
	}
	// Apart, statements that pass a scalar within one iteration would need an array for it.
	sameLoops := shared == len(from.Loops) && shared == len(to.Loops)
	glued := scalar && sameLoops && shared > 0 || forbidsDistribution(from.Stmt, to.Stmt)
	return (&dependence{glued: glued}).restricted(from, to, ordered)
}

// passesScalar reports whether t touches a scalar that no deeper loop uses.
func (p *planner) passesScalar(t dataflow.Touch) bool {
	return p.scalars[t.Array] && !slices.ContainsFunc(p.origins, func(o *origin) bool {
		return len(o.Loops) > len(t.Loops) && slices.ContainsFunc(o.touches, func(u dataflow.Touch) bool { return u.Array == t.Array })
	})
}

func forbidsDistribution(x, y *scop.Stmt) bool {
	return slices.ContainsFunc(x.Loops, func(l *scop.SourceLoop) bool { return l.Keep.NoDistribute && slices.Contains(y.Loops, l) })
}
