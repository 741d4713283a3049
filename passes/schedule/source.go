package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// A carrier says that a source loop carries a dependence between two statements.
type carrier struct {
	loop     *scop.Node
	from, to *origin
}

// source returns the parts of g in the order of the source, without the loops that outer ones have
// taken over. That is legal for any group.
func (p *planner) source(g *group, v view) *cost.Nest { return p.sourceFrom(g, v, g.parts, 0) }

func (p *planner) sourceFrom(g *group, v view, parts []*part, depth int) *cost.Nest {
	var children []*cost.Nest
	for len(parts) > 0 {
		first, count := parts[0], 1
		if len(first.Loops) == depth {
			children = append(children, &cost.Nest{Work: p.work(first, v)})
		} else {
			for count < len(parts) && first.SharedLoops(parts[count].Placed) > depth {
				count++
			}
			body := p.sourceFrom(g, v, parts[:count], depth+1)
			if x := p.sourceAxis(g.subset(parts[:count]), depth); x != nil {
				body = cost.Around(body, x.loop())
			}
			children = append(children, body)
		}
		parts = parts[count:]
	}
	return sequence(children...)
}

// sequence returns the nests one after the other.
func sequence(nests ...*cost.Nest) *cost.Nest {
	var children []*cost.Nest
	for _, n := range nests {
		if n.Loop == nil && n.Work == nil && !n.Interior {
			children = append(children, n.Children...)
		} else {
			children = append(children, n)
		}
	}
	if len(children) == 1 {
		return children[0]
	}
	return &cost.Nest{Children: children}
}

// sourceAxis returns the source loop at depth, which holds all of g, or nil if it orders nothing.
func (p *planner) sourceAxis(g *group, depth int) *axis {
	if x, ok := g.sourceAxes[depth]; ok {
		return x
	}
	x, origins := p.newAxis(), g.origins()
	// Coordinates keep the order of the loop if all statements count them alike.
	alike := !slices.ContainsFunc(origins, func(o *origin) bool { return o.basis(depth) != origins[0].basis(depth) })
	x.parallel = true
	moves := false
	for _, o := range origins {
		if x.rows[o.index] = o.source[depth]; alike {
			x.rows[o.index] = o.coords[depth]
		}
		if slices.Contains(g.free(o), depth) {
			x.leads[o.index], moves = depth, true
		}
		for _, to := range origins {
			x.parallel = x.parallel && !p.carried[carrier{o.Loops[depth], o, to}]
		}
	}
	if !moves && (len(origins) == 1 || !slices.ContainsFunc(g.dependences, func(d *dependence) bool { return x.distance(d) != span{} })) {
		x = nil
	}
	g.sourceAxes[depth] = x
	return x
}

// chainOf returns the loops of n, outermost first, and the statements in the last. It reports
// false unless n is such a perfect nest.
func chainOf(n *cost.Nest) (loops []*cost.Loop, body *cost.Nest, perfect bool) {
	for n.Loop != nil {
		loops, n = append(loops, n.Loop), n.Children[0]
	}
	return loops, n, !slices.ContainsFunc(n.Children, func(child *cost.Nest) bool { return child.Work == nil })
}
