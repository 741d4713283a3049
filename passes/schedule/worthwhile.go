package schedule

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// A size is the extent of a coordinate as a function of the parameters.
type size struct {
	extent isl.PwAff
	// params names those that it depends on. Extents with the same ones are taken to be equal.
	params string
}

func (o *origin) sizeOf(c int) size {
	values := o.Times.Domain().Apply(o.coords[c].ToMap())
	if !values.IsBounded() {
		return size{}
	}
	extent := values.DimMax(0).Sub(values.DimMin(0)).Coalesce()
	pieces := extent.Pieces()
	if len(pieces) == 0 {
		return size{}
	}
	var names []string
	for _, piece := range pieces {
		for p := range piece.Value.Dim(isl.Param) {
			if piece.Value.InvolvesDims(isl.Param, p, 1) {
				names = append(names, piece.Value.DimName(isl.Param, p))
			}
		}
	}
	slices.Sort(names)
	return size{extent.GistParams(extent.Domain()), strings.Join(slices.Compact(names), " ")}
}

// worthwhile returns the test for sizes at which the cost model expects the plan to repay its
// guard: each extent of the busiest statement has a least value, and so has their product.
func (c *candidate) worthwhile() *scop.Expr {
	sizes := map[[2]int]size{}
	for _, o := range c.origins {
		for d := range o.coords {
			if !o.work.Exact.Has(d) {
				sizes[[2]int{o.index, d}] = o.sizeOf(d)
			}
		}
	}
	// The model flatters an elaborate plan at small sizes, so more is asked of it there.
	needed := min(max(c.gain(nil)/3, c.enough), 2.5)
	// least returns the smallest extent that pays, and goes on paying, for the chosen coordinates.
	least := func(chosen func(size) bool) int64 {
		paying := int64(longVector)
		for _, n := range ladder() {
			if needed > c.gain(func(origin, d int) float64 {
				if s, varies := sizes[[2]int{origin, d}]; varies && chosen(s) {
					return float64(n)
				}
				return math.Inf(1)
			}) {
				break
			}
			paying = n
		}
		return paying
	}
	busiest := slices.MaxFunc(c.origins, func(x, y *origin) int { return cmp.Compare(c.whole.weight(x), c.whole.weight(y)) })
	uniform := least(func(size) bool { return true })
	var tests, factors []*scop.Expr
	var tested []string
	work := int64(1)
	for d := range busiest.coords {
		s := sizes[[2]int{busiest.index, d}]
		if s.params == "" {
			continue
		}
		extent := scop.Apply(scop.OpAdd, scop.Affine(s.extent), scop.Const(1))
		if n := least(func(other size) bool { return other.params == s.params }); n > 1 && !slices.Contains(tested, s.params) {
			tests = append(tests, scop.Apply(scop.OpLE, scop.Const(min(n, uniform, int64(busiest.work.Extents[d]))), extent))
		}
		tested, factors = append(tested, s.params), append(factors, extent)
		work = min(work*min(uniform, int64(busiest.work.Extents[d])), maxLeastWork)
	}
	if len(slices.Compact(tested)) > 1 {
		tests = append(tests, scop.Apply(scop.OpLE, scop.Const(work), scop.Apply(scop.OpMul, factors...)))
	}
	if len(tests) == 0 {
		return nil
	}
	return scop.Apply(scop.OpAnd, tests...)
}

// ladder returns the extents that are tried, from the largest down.
func ladder() []int64 {
	var steps []int64
	for n := int64(longVector); n > 2; n /= 2 {
		if steps = append(steps, n); n <= 1024 {
			steps = append(steps, n*3/4, n*5/8)
		}
	}
	return slices.Compact(append(steps, 2, 1))
}

// maxLeastWork is a number of instances beside which any guard is cheap.
const maxLeastWork = 1 << 18

// gain returns the speed-up of the plan, with its guard, over the source at the given sizes.
func (c *candidate) gain(sizes cost.Sizes) float64 {
	// The model knows little of what a first pass through much code costs.
	const callCycles, checkCycles, allocationCycles, rowCycles = 50, 25, 300, 150
	overhead := float64(callCycles+checkCycles*len(c.s.Checks)+allocationCycles*buffers(c.plan)) + c.plan.Code()
	rows := map[*scop.Array]float64{}
	for _, o := range c.origins {
		for _, r := range o.work.Refs {
			if r.Array.Rows != nil && rows[r.Array] == 0 {
				rows[r.Array] = o.rowsOf(r, sizes)
				overhead += rowCycles * rows[r.Array]
			}
		}
	}
	after := c.target.Cycles(c.plan, c.temporaries, sizes)
	if c.shared {
		after /= 2
	}
	return c.baseline(sizes) / (after + overhead)
}

// rowsOf returns how many rows r reaches. The guard sorts those of all matrices of row pointers.
func (o *origin) rowsOf(r *cost.Ref, sizes cost.Sizes) float64 {
	rows := 1.0
	for c := range o.coords {
		if r.Coefs[0][c] == 0 {
			continue
		}
		extent := o.work.Extents[c]
		if sizes != nil {
			extent = min(extent, sizes(o.index, c))
		}
		rows = max(rows, extent)
	}
	return rows
}

func buffers(n *cost.Nest) int {
	count := 0
	if n.Loop != nil {
		count = len(n.Loop.Pack)
	}
	for _, child := range n.Children {
		count += buffers(child)
	}
	return count
}
