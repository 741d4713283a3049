package search

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// maxCode bounds the instructions of the copies in one register block.
const maxCode = 320

// A kernel is a group with parallel axes. Those can go anywhere among its other loops, the core,
// which keeps the order of the source. So every sum keeps the order of its terms.
type kernel struct {
	*site
	// parallel is sorted with the axis of the longest strides first.
	parallel []*axis
	// aligned has a loop for each of them. All drafts start from it.
	aligned *draft
	// core has the loops that then enclose all statements, and perfect says that there are no others.
	core    []*looptree.Loop
	perfect bool
	// lanes is their number in a vector, or 0.
	lanes int
}

// arrangeKernel puts the parallel axes where they fill vectors and registers.
func arrangeKernel(s *site, c *choice) {
	if s.isCyclic() {
		c.offer(s.kernel(), 1)
	}
}

// kernel returns the best way to run the parallel axes, or nil if there are none.
func (s *site) kernel() *draft {
	k := &kernel{site: s, parallel: s.parallelAxes(s.g), aligned: s.draft(), lanes: s.g.lanes(s.costs.VectorBytes)}
	if len(k.parallel) == 0 {
		return nil
	}
	for _, x := range k.parallel {
		k.aligned.align(x)
	}
	for _, x := range k.parallel {
		k.aligned.knowParallel(k.name(x))
	}
	slices.SortStableFunc(k.parallel, func(x, y *axis) int { return cmp.Compare(k.stride(y), k.stride(x)) })
	band, body := k.aligned.clone().order(k.others()...).tree.Band()
	k.core, k.perfect = band[len(k.parallel):], !body.HasLoop()

	c := s.choose()
	c.offer(k.streamed(), 1)
	if k.hasCore() {
		c.offer(k.registerBlocked(), 1.02)
	}
	return c.draft
}

func (k *kernel) hasCore() bool { return len(k.core) > 0 || !k.perfect }

// coreNames returns those of the loops in k.core.
func (k *kernel) coreNames() []string {
	var names []string
	for _, l := range k.core {
		names = append(names, k.aligned.nameOf(l))
	}
	return names
}

// others returns the names of the parallel axes, but for some.
func (k *kernel) others(except ...*axis) []string {
	var names []string
	for _, x := range k.parallel {
		if !slices.Contains(except, x) {
			names = append(names, k.name(x))
		}
	}
	return names
}

// fits reports whether so many copies of the statements may run in step.
func (k *kernel) fits(copies int) bool {
	return copies*k.g.size() <= maxCode && (copies == 1 || k.g.mayJam())
}

// stride sums the bytes that the accesses move for one step along x.
func (k *kernel) stride(x *axis) float64 {
	total := 0.0
	for _, p := range k.g.pieces {
		for _, r := range p.box.Refs {
			total += r.Step(x.coords[p.index])
		}
	}
	return total
}

// reusedAlong reports whether some read is the same for several values of x.
func (k *kernel) reusedAlong(x *axis) bool {
	return k.g.anyRef(func(st *statement, r *cost.Ref) bool { return r.Uses != 0 && !r.Uses.Has(x.coords[st.index]) })
}
