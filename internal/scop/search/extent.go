package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// Extents that are known only at run time are planned for as these.
const (
	longVector  = 1 << 21
	timeSteps   = 100
	windowTaps  = 9
	windowSide  = 5
	maxConstant = 1 << 24
)

// usualExtent returns the side of an array of a few million elements with that many free dimensions.
func usualExtent(rank int) float64 {
	return []float64{20000, 20000, 1500, 150, 48}[min(rank, 4)]
}

// measure fills in the extents of each statement's work.
func measure(statements []*statement, context isl.Set) {
	rank, depth := 0, 0
	for _, st := range statements {
		depth = max(depth, len(st.Coords))
		st.measureConstants(context)
		for _, r := range st.box.Refs {
			if r.Array.Class == scop.Original {
				rank = max(rank, min(len(r.Coefs), (r.Uses&^st.box.Exact).Count()))
			}
		}
	}
	for _, st := range statements {
		for c := range st.Coords {
			if depth == 1 {
				st.box.Extents[c] = min(st.box.Extents[c], longVector)
			} else if !st.box.Exact.Has(c) {
				st.box.Extents[c] = min(st.box.Extents[c], st.guess(c, rank))
			}
		}
	}
}

// expect replaces the guesses by the extents that follow from the expected parameters.
func (n *nest) expect() {
	if len(n.Expected) == 0 {
		return
	}
	usual := n.a.Set("{ : }")
	for _, p := range n.model.Params {
		if value, known := n.Expected[p.Name]; known {
			usual = usual.Intersect(n.a.Set(isl.Text(fmt.Sprintf("[%s] -> { : %[1]s = %d }", p.Name, value))))
		}
	}
	for _, st := range n.statements {
		domain := st.Times.Domain().IntersectParams(usual)
		for c, coord := range st.Coords {
			if values := domain.Apply(coord.ToMap()); values.IsEmpty() {
				st.box.Extents[c] = 1
			} else if extent := width(values); extent < maxConstant {
				st.box.Extents[c] = extent
			}
		}
	}
}

func (st *statement) measureConstants(context isl.Set) {
	domain := st.Times.Domain()
	for c, coord := range st.Coords {
		values := domain.Apply(coord.ToMap())
		extent := width(values)
		if extent < maxConstant {
			st.box.Exact |= 1 << c
		} else {
			extent = width(values.IntersectParams(context))
		}
		st.box.Extents[c] = extent
	}
	// Each constraint between two coordinates that are not fixed cuts the box, as in a triangle.
	st.box.Density = 1
	if boxes := domain.Apply(st.inCoords()).RemoveDivs().BasicSets(); len(boxes) > 0 {
		cuts := 0
		for _, constraint := range boxes[0].Constraints() {
			var involved looptree.Coords
			for c := range st.Coords {
				if st.box.Extents[c] > 1 && constraint.InvolvesDims(isl.Out, c, 1) {
					involved |= 1 << c
				}
			}
			for c := range st.Coords {
				if involved.Has(c) {
					st.box.Tied[c] |= involved &^ (1 << c)
				}
			}
			if involved.Count() > 1 && cuts < 2 {
				cuts++
				st.box.Density /= float64(cuts + 1)
			}
		}
	}
}

// inCoords returns { Stmt[] -> [coordinates] }.
func (st *statement) inCoords() isl.Map {
	m := st.Times.Space().Domain().UniverseSet().ToMapDomain()
	for _, coord := range st.Coords {
		m = m.FlatRangeProduct(coord.ToMap())
	}
	return m
}

// width returns the most values that a set of one dimension spans for any parameters, up to maxConstant.
func width(values isl.Set) float64 {
	if n, ok := values.Cross(values).Deltas().DimMaxVal(0).Int64(); ok && n < maxConstant {
		return float64(n + 1)
	}
	return maxConstant
}

// guess returns an extent for coordinate c from the way in which the subscripts use it.
func (st *statement) guess(c, rank int) float64 {
	uses := func(r *cost.Ref) bool { return r.Array.Class == scop.Original && r.Uses.Has(c) }
	if c+1 < len(st.Coords) && !slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool {
		return uses(r) || r.Uses.Has(c) && r.Array.Kind == scop.KindArray
	}) {
		return timeSteps
	}
	var stored looptree.Coords
	for _, r := range st.box.Refs {
		if r.Write {
			stored |= r.Uses
		}
	}
	// Subscripts that are products hide a window, but two loops of one length give it away. So do two that stop at the edges.
	if last := len(st.Coords) - 1; last >= 3 && c >= last-1 && stored != 0 && !stored.Has(last) && !stored.Has(last-1) &&
		(st.box.Tied[last]&stored != 0 && st.box.Tied[last-1]&stored != 0 || st.sizeOf(last).params == st.sizeOf(last-1).params) {
		return windowSide
	}
	for _, r := range st.box.Refs {
		for _, coefs := range r.Coefs {
			for other, coef := range coefs {
				if !stored.Has(c) && stored.Has(other) && coef > 0 && coefs[c] != 0 && other < c && st.box.Density == 1 {
					return windowTaps
				}
			}
		}
	}
	return usualExtent(rank)
}
