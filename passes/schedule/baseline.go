package schedule

import (
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

func (c *candidate) setBaseline() {
	aided := c.source(c.whole, view{})
	source := c.unaided(aided)
	c.baseline = func(sizes cost.Sizes) float64 { return c.target.Cycles(source, c.temporaries, sizes) }
	// Vectors in the order of the source cannot lose, and gain most where the data fits a cache.
	if c.enough = minGain; c.baseline(nil) > margin*c.target.Cycles(aided, c.temporaries, nil) {
		c.enough = margin
	}
}

// unaided returns the source order n as LLVM compiles it without our word that a loop is parallel.
func (p *planner) unaided(n *cost.Nest) *cost.Nest {
	plain := &cost.Nest{Loop: n.Loop, Work: n.Work}
	if n.Work != nil && p.origins[n.Work.Origin].failsOverlapTest() {
		work, profile := *n.Work, *n.Work.Profile
		profile.LaneBytes = 0
		work.Profile, plain.Work = &profile, &work
	}
	for _, child := range n.Children {
		plain.Children = append(plain.Children, p.unaided(child))
	}
	return plain
}

// failsOverlapTest reports whether o updates rows on both sides of one that it reads, as elimination
// around a pivot does. LLVM tests for overlap once for the two innermost loops together, so its
// vector code for such a statement never runs.
func (o *origin) failsOverlapTest() bool {
	depth := len(o.coords)
	if depth < 2 {
		return false
	}
	for _, w := range o.work.Refs {
		if !w.Write || !w.Uses.Has(depth-1) {
			continue
		}
		updates, others := false, []*cost.Ref(nil)
		for _, r := range o.work.Refs {
			switch {
			case r.Write || r.Array != w.Array || !r.Uses.Has(depth-1):
			case slices.Equal(r.Coefs, w.Coefs):
				updates = true
			default:
				others = append(others, r)
			}
		}
		if updates && slices.ContainsFunc(others, func(r *cost.Ref) bool { return !o.swept(w).Intersect(o.swept(r)).IsEmpty() }) {
			return true
		}
	}
	return false
}

// swept returns, for each iteration of the outer loops, a hull of the cells that r touches in the two innermost.
func (o *origin) swept(r *cost.Ref) isl.Set {
	t := o.touches[slices.IndexFunc(o.touches, func(t dataflow.Touch) bool { return t.Ref.Access == r.Access })]
	return t.Cells.ProjectOut(isl.In, len(o.coords)-2, 2).Wrap().UnshiftedSimpleHull().ToSet()
}
