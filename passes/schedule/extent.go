package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// Extents that are known only at run time are planned for as these.
const (
	longVector  = 1 << 21
	timeSteps   = 100
	windowTaps  = 9
	maxConstant = 1 << 24
)

// usualExtent returns the side of an array of a few million elements with that many free dimensions.
func usualExtent(rank int) float64 {
	return []float64{20000, 20000, 1500, 150, 48}[min(rank, 4)]
}

// measure fills in the extents of each origin's work.
func measure(origins []*origin, context isl.Set) {
	rank, depth := 0, 0
	for _, o := range origins {
		depth = max(depth, len(o.coords))
		o.measureConstants(context)
		for _, r := range o.work.Refs {
			if r.Array.Class == scop.Original {
				rank = max(rank, min(len(r.Coefs), (r.Uses&^o.work.Exact).Count()))
			}
		}
	}
	for _, o := range origins {
		for c := range o.coords {
			if depth == 1 {
				o.work.Extents[c] = min(o.work.Extents[c], longVector)
			} else if !o.work.Exact.Has(c) {
				o.work.Extents[c] = min(o.work.Extents[c], o.guess(c, rank))
			}
		}
	}
}

func (o *origin) measureConstants(context isl.Set) {
	domain := o.Times.Domain()
	for c, coord := range o.coords {
		values := domain.Apply(coord.ToMap())
		extent := width(values)
		if extent < maxConstant {
			o.work.Exact |= 1 << c
		} else {
			extent = width(values.IntersectParams(context))
		}
		o.work.Extents[c] = extent
	}
	// Each constraint between two coordinates that are not fixed cuts the box, as in a triangle.
	o.work.Density = 1
	if boxes := domain.Apply(o.inCoords()).RemoveDivs().BasicSets(); len(boxes) > 0 {
		cuts := 0
		for _, constraint := range boxes[0].Constraints() {
			var involved cost.Coords
			for c := range o.coords {
				if o.work.Extents[c] > 1 && constraint.InvolvesDims(isl.Out, c, 1) {
					involved |= 1 << c
				}
			}
			for c := range o.coords {
				if involved.Has(c) {
					o.work.Tied[c] |= involved &^ (1 << c)
				}
			}
			if involved.Count() > 1 && cuts < 2 {
				cuts++
				o.work.Density /= float64(cuts + 1)
			}
		}
	}
}

// inCoords returns { Stmt[] -> [coordinates] }.
func (o *origin) inCoords() isl.Map {
	m := o.Times.Space().Domain().UniverseSet().ToMapDomain()
	for _, coord := range o.coords {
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
func (o *origin) guess(c, rank int) float64 {
	uses := func(r *cost.Ref) bool { return r.Array.Class == scop.Original && r.Uses.Has(c) }
	if c+1 < len(o.coords) && !slices.ContainsFunc(o.work.Refs, func(r *cost.Ref) bool {
		return uses(r) || r.Uses.Has(c) && r.Array.Kind == scop.KindArray
	}) {
		return timeSteps
	}
	var stored cost.Coords
	for _, r := range o.work.Refs {
		if r.Write {
			stored |= r.Uses
		}
	}
	for _, r := range o.work.Refs {
		for _, coefs := range r.Coefs {
			for other, coef := range coefs {
				if !stored.Has(c) && stored.Has(other) && coef > 0 && coefs[c] != 0 && other < c && o.work.Density == 1 {
					return windowTaps
				}
			}
		}
	}
	return usualExtent(rank)
}
