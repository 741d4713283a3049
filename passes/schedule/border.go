package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// A filter clamps its subscripts at the edges of an image, or skips the taps beyond them. Vectors want
// neither, so a kernel runs the interior of its rows by its plan, and their ends as the source does.

// A clamp is a subscript that leaves its usual case for some instances.
type clamp struct {
	// along are the loops that move the usual case.
	along   cost.Coords
	unusual isl.Set
}

// noteClamp records the cases of a subscript, and returns the loops that move the usual one.
func (o *origin) noteClamp(cases []isl.Piece, usual isl.Aff) cost.Coords {
	unusual := o.Times.Domain()
	for _, c := range cases {
		unusual = unusual.Subtract(c.Where.Intersect(c.Value.ToPwAff().EQSet(usual.ToPwAff())))
	}
	if unusual.IsEmpty() {
		return 0
	}
	o.clamps = append(o.clamps, clamp{movers(usual), unusual})
	return movers(usual)
}

// atEdges returns the instances that are clamped along coordinate c, and those that a window skips there.
func (o *origin) atEdges(c int) isl.Set {
	domain := o.Times.Domain()
	edges := domain.Space().EmptySet()
	for _, k := range o.clamps {
		if k.along.Has(c) {
			edges = edges.Union(k.unusual)
		}
	}
	if domain.NBasicSet() != 1 {
		return edges
	}
	whole, skips := domain.Space().UniverseSet(), false
	for _, constraint := range domain.RemoveDivs().BasicSets()[0].Constraints() {
		tap := false
		for other := c + 1; other < len(o.coords); other++ {
			tap = tap || o.work.Extents[other] <= 2*windowTaps && constraint.InvolvesDims(isl.Out, other, 1)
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

// interior returns the bounds, on the values of x, between which no statement of g is at an edge.
// It returns none if there are no edges, or no such range.
func (p *planner) interior(g *group, x *axis) []isl.Set {
	if bounds, known := g.interiors[x]; known {
		return bounds
	}
	g.interiors[x] = nil
	edges := p.a.Set("{ [x] : false }")
	for _, o := range g.origins() {
		if at := o.atEdges(x.leads[o.index]); !at.IsEmpty() {
			edges = edges.Union(at.Apply(x.at(o).ToMap()))
		}
	}
	if edges.IsEmpty() {
		return nil
	}
	heaviest := g.byWeight()[0]
	all := heaviest.Times.Domain().Apply(x.at(heaviest).ToMap()).IntersectParams(p.context)
	inside := all.Subtract(edges).Coalesce()
	if inside.NBasicSet() != 1 || width(inside) < maxConstant && 2*width(inside) < width(all) {
		return nil
	}
	var bounds []isl.Set
	for _, constraint := range inside.RemoveDivs().BasicSets()[0].Constraints() {
		if bound := constraint.ToBasicSet().ToSet(); constraint.InvolvesDims(isl.Out, 0, 1) && !all.IsSubset(bound) {
			bounds = append(bounds, bound)
		}
	}
	if len(bounds) <= 2 {
		g.interiors[x] = bounds
	}
	return g.interiors[x]
}

// A border says that a plan is for the interior of an axis alone.
type border struct {
	along  *axis
	bounds []isl.Set
	// source runs the rest.
	source *cost.Nest
}

// withBorder returns n, noting its border if the axis that it runs along rows has one.
func (k *kernel) withBorder(n *cost.Nest) *cost.Nest {
	i := slices.IndexFunc(k.parallel, func(x *axis) bool { return runsAlong(n, x) })
	if i < 0 || len(k.interior(k.g, k.parallel[i])) == 0 {
		return n
	}
	x := k.parallel[i]
	n = &cost.Nest{Children: []*cost.Nest{n}, Interior: true}
	k.borders[n] = border{x, k.interior(k.g, x), k.source(k.g, k.v)}
	return n
}

// runsAlong reports whether x is in the lanes of vectors in n, ours or LLVM's.
func runsAlong(n *cost.Nest, x *axis) bool {
	if l := n.Loop; l != nil && l.Tile == 0 {
		if _, _, flat := chainOf(n.Children[0]); l.Vector > 1 || flat && n.Children[0].Loop == nil {
			return l.Axis == x.id
		}
	}
	return slices.ContainsFunc(n.Children, func(child *cost.Nest) bool { return runsAlong(child, x) })
}

// A limit confines the statements under a node to some values of an axis.
type limit struct {
	along  *axis
	values isl.Set
}

// parts returns the limits of the interior and of each end.
func (b border) parts() (interior limit, ends []limit) {
	inside := b.bounds[0].Space().UniverseSet()
	for _, bound := range b.bounds {
		ends, inside = append(ends, limit{b.along, inside.Subtract(bound)}), inside.Intersect(bound)
	}
	return limit{b.along, inside}, ends
}
