package picture

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

const (
	// dotsPerSide is the number of iterations shown along each axis.
	dotsPerSide = 8
	// maxArrows is the number of arrows past which only the stressed ones are drawn.
	maxArrows = 250
)

// flowsAmongPeers returns { Writer[] -> Reader[] }, without the names, for the values that pass
// between statements as deep as st. Those are drawn on top of each other.
func flowsAmongPeers(a *isl.Arena, s *scop.Scop, st *scop.Stmt) []isl.Map {
	analysis := dataflow.Analyze(a, s)
	isPeer := func(t *dataflow.Touch) bool {
		return len(t.Stmt.Loops) == len(st.Loops) && t.Stmt.Loops[0].Header == st.Loops[0].Header
	}
	var flows []isl.Map
	for _, array := range s.Arrays {
		for _, read := range analysis.Reads(array) {
			if !isPeer(read) {
				continue
			}
			for _, source := range analysis.Flow(read).Sources {
				if isPeer(source.Write) {
					flows = append(flows, source.From.Reverse().ResetTupleID(isl.In).ResetTupleID(isl.Out))
				}
			}
		}
	}
	return flows
}

func drawDependences(a *isl.Arena, s *scop.Scop, st *scop.Stmt, flows []isl.Map, dims []int) (Picture, bool) {
	points, values := fixParams(s, a.Set(st.Domain), s.Context(a), dotsPerSide)
	g, ok := newGrid(points, dims, dotsPerSide, dotsPerSide)
	if !ok {
		return Picture{}, false
	}
	p := g.picture(st, "Iterations and dependences")
	flat := projection(points.ResetTupleID(), dims) // { Iteration[] -> Axes[] }
	inside := membership(points.ResetTupleID().Apply(flat))
	for c := range p.cells {
		if inside.at(g.coordinates(c)) != 0 {
			p.Dots = append(p.Dots, c)
		}
	}
	var links []formula // over a source's axes and then a sink's
	for _, flow := range flows {
		links = append(links, membership(flow.IntersectParams(points.Params()).ApplyDomain(flat).ApplyRange(flat).Wrap().Flatten()))
	}
	p.addArrows(g, links)
	p.Caption = "Each dot is an iteration; an arrow leads to one that uses its result." + values
	if len(p.Arrows) == 0 {
		p.Caption = "Each dot is an iteration; no value passes between them." + values
	}
	return p, len(p.Dots) > 0
}

// projection returns the map from the space of s that keeps just the dimensions dims.
func projection(s isl.Set, dims []int) isl.Map {
	m := s.Space().UniverseSet().Identity()
	for d := s.Dim(isl.Out) - 1; d >= 0; d-- {
		if !slices.Contains(dims, d) {
			m = m.ProjectOut(isl.Out, d, 1)
		}
	}
	return m
}

func (p *Picture) addArrows(g grid, links []formula) {
	for _, to := range p.Dots {
		for _, from := range p.Dots {
			pair := append(g.coordinates(from), g.coordinates(to)...)
			if from != to && slices.ContainsFunc(links, func(f formula) bool { return f.at(pair) != 0 }) {
				p.Arrows = append(p.Arrows, Arrow{From: from, To: to})
			}
		}
	}
	if len(p.Arrows) == 0 {
		return
	}
	offCentre := func(c Cell) int {
		down, across := c.Row-p.Rows/2, c.Column-p.Columns/2
		return down*down + across*across
	}
	typical := slices.MinFunc(p.Arrows, func(a, b Arrow) int { return cmp.Compare(offCentre(a.To), offCentre(b.To)) }).To
	for i := range p.Arrows {
		p.Arrows[i].Stressed = p.Arrows[i].To == typical
	}
	if len(p.Arrows) > maxArrows {
		p.Arrows = slices.DeleteFunc(p.Arrows, func(a Arrow) bool { return !a.Stressed })
	}
}
