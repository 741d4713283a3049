package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A filter clamps its subscripts at the edges of an image, or skips the taps beyond them. Vectors want
// neither, so a kernel peels off the ends of its rows.

// A clamp is a subscript that leaves its usual case for some instances.
type clamp struct {
	// along are the loops that move the usual case.
	along   looptree.Coords
	unusual isl.Set
}

// noteClamp records the cases of a subscript, and returns the loops that move the usual one.
func (st *statement) noteClamp(cases []isl.Piece, usual isl.Aff) looptree.Coords {
	unusual := st.Times.Domain()
	for _, c := range cases {
		unusual = unusual.Subtract(c.Where.Intersect(c.Value.ToPwAff().EQSet(usual.ToPwAff())))
	}
	if unusual.IsEmpty() {
		return 0
	}
	st.clamps = append(st.clamps, clamp{movers(usual), unusual})
	return movers(usual)
}

// atEdges returns the instances that are clamped along coordinate c, and those that a window skips there.
func (st *statement) atEdges(c int) isl.Set {
	domain := st.Times.Domain()
	edges := domain.Space().EmptySet()
	for _, k := range st.clamps {
		if k.along.Has(c) {
			edges = edges.Union(k.unusual)
		}
	}
	if domain.NBasicSet() != 1 {
		return edges
	}
	whole, skips := domain.Space().UniverseSet(), false
	for _, constraint := range domain.RemoveDivsOfDims().BasicSets()[0].Constraints() {
		tap := false
		for other := c + 1; other < len(st.Coords); other++ {
			tap = tap || st.box.Extents[other] <= 2*windowTaps && constraint.InvolvesDims(isl.Out, other, 1)
		}
		if tap && constraint.InvolvesDims(isl.Out, c, 1) {
			skips = true
		} else {
			whole = whole.Intersect(constraint.ToBasicSet().ToSet())
		}
	}
	if skips {
		edges = edges.Union(whole.Subtract(domain))
	}
	return edges
}

// interior returns the bounds on a loop between which none of its statements is at an edge.
// It returns none if there are no edges, or no such range.
func (n *nest) interior(along *looptree.Loop, inside []*looptree.Statement) []isl.Set {
	valuesOf := func(st *statement, instances isl.Set) isl.Set {
		return instances.Apply(st.Value(n.a, along.Rows[st.index].Value).ToMap())
	}
	edges, heaviest := n.a.Set("{ [x] : false }"), n.statements[inside[0].Index]
	for _, named := range inside {
		st := n.statements[named.Index]
		// A window has plain bounds. With quotients of counters in them, one operation on the sets can take seconds.
		// Only the turns of swapped buffers do no harm.
		domain := st.Times.Domain()
		if along.Rows[st.index].Coord > 0 {
			domain = domain.ProjectOut(isl.Out, 0, 1)
		}
		if !domain.RemoveDivsOfDims().IsSubset(domain) {
			return nil
		}
		if c := along.Rows[st.index].Coord; c >= 0 {
			if at := st.atEdges(c); !at.IsEmpty() {
				edges = edges.Union(valuesOf(st, at))
			}
		}
		if n.whole.weight(st) > n.whole.weight(heaviest) {
			heaviest = st
		}
	}
	all := valuesOf(heaviest, heaviest.Times.Domain()).IntersectParams(n.context)
	if whole, skipped := n.skippedEnds(along, inside); !skipped.IsEmpty() {
		all, edges = whole, edges.Union(skipped)
	}
	if edges.IsEmpty() {
		return nil
	}
	interior := all.Subtract(edges).Coalesce()
	if interior.NBasicSet() != 1 || width(interior) < maxConstant && 2*width(interior) < width(all) {
		return nil
	}
	var bounds []isl.Set
	for _, constraint := range interior.RemoveDivsOfDims().BasicSets()[0].Constraints() {
		if bound := constraint.ToBasicSet().ToSet(); constraint.InvolvesDims(isl.Out, 0, 1) && !all.IsSubset(bound) {
			bounds = append(bounds, bound)
		}
	}
	if len(bounds) > 2 {
		return nil
	}
	return bounds
}

// skippedEnds returns the range of an innermost loop of the source, and its ends at which a test of the counter
// skips a statement, as in "if (j > 0) sum += a[j - 1]".
func (n *nest) skippedEnds(along *looptree.Loop, inside []*looptree.Statement) (whole, skipped isl.Set) {
	none := n.a.Set("{ [x] : false }")
	whole, skipped = none, none
	first := n.statements[inside[0].Index]
	if len(inside) < 2 || slices.ContainsFunc(inside, func(named *looptree.Statement) bool {
		st, c := n.statements[named.Index], along.Rows[named.Index].Coord
		return c < 0 || c != len(st.Loops)-1 || !slices.Equal(st.Loops, first.Loops)
	}) {
		return none, none
	}
	var ranges []isl.Set
	for _, named := range inside {
		st := n.statements[named.Index]
		values := st.Times.Domain().Apply(st.Value(n.a, along.Rows[st.index].Value).ToMap())
		if width(values) > 2*windowTaps {
			values = values.GistParams(values.Params())
			ranges, whole = append(ranges, values), whole.Union(values)
		}
	}
	whole = whole.IntersectParams(n.context).Coalesce()
	for _, values := range ranges {
		skipped = skipped.Union(whole.Subtract(values))
	}
	// The edges stay scalar, so they must be thin.
	shifted := func(by int) isl.Set { return whole.Apply(n.a.Map(isl.Text(fmt.Sprintf("{ [x] -> [x + (%d)] }", by)))) }
	if !skipped.Intersect(shifted(windowTaps)).Intersect(shifted(-windowTaps)).IsEmpty() {
		return none, none
	}
	return whole, skipped.Coalesce()
}

// canPeelEnds reports whether t is a parallel loop of the source with such ends, and a range between them.
func (n *nest) canPeelEnds(t *looptree.Tree) bool {
	if t.Loop == nil || t.Loop.Source == nil || !t.Loop.Parallel {
		return false
	}
	_, skipped := n.skippedEnds(t.Loop, t.Statements())
	return !skipped.IsEmpty() && len(n.interior(t.Loop, t.Statements())) > 0
}

// noteSkippedEnds prices the accesses of such loops as clamped ones, and does not leave their vectors to LLVM.
// That masks them in every iteration, also for tests of outer counters, and runs them little faster than one by one.
func (n *nest) noteSkippedEnds(t *looptree.Tree) {
	for _, child := range t.Children {
		n.noteSkippedEnds(child)
	}
	if !n.canPeelEnds(t) {
		return
	}
	for _, named := range t.Statements() {
		box := &n.statements[named.Index].box
		box.Plain = false
		for _, r := range box.Refs {
			r.Clamped |= r.Uses & (1 << t.Loop.Source.Depth)
		}
	}
}

// along starts a draft that will run x in the lanes of vectors, ours or LLVM's. It peels off the edges of x.
func (k *kernel) along(x *axis) *draft {
	d := k.aligned.clone()
	if _, known := k.g.interiors[x]; !known {
		// Without a core nothing is reordered, and fillLanes keeps skipped ends with their rows, which are then in the cache.
		l, inside := d.loop(k.name(x)), d.tree.Statements()
		_, skipped := k.skippedEnds(l, inside)
		k.g.interiors[x] = (skipped.IsEmpty() || k.hasCore()) && len(k.interior(l, inside)) > 0
	}
	if k.g.interiors[x] {
		d.do(moves.Peel{Loop: k.name(x), At: d.nameOf(d.tree.Loop)})
	}
	return d
}
