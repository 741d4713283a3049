package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A size is the extent of a coordinate as a function of the parameters.
type size struct {
	extent isl.PwAff
	// params names those that it depends on. Extents with the same ones are taken to be equal.
	params string
}

func (st *statement) sizeOf(c int) size {
	values := st.Times.Domain().Apply(st.Coords[c].ToMap())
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

// Worthwhile returns the test for sizes at which the cost model expects the plan to repay its
// guard: each extent of the busiest statement has a least value, and so has their product.
func (s *Schedule) Worthwhile() *scop.Expr {
	sizes := map[[2]int]size{}
	for _, st := range s.statements {
		for d := range st.Coords {
			if !st.box.Exact.Has(d) {
				sizes[[2]int{st.index, d}] = st.sizeOf(d)
			}
		}
	}
	// The model flatters an elaborate plan at small sizes, so more is asked of it there.
	needed := min(max(s.gain(nil)/3, s.neededGain()), 2.5)
	// least returns the smallest extent that pays, and goes on paying, for the chosen coordinates.
	least := func(chosen func(size) bool) int64 {
		paying := int64(longVector)
		for _, n := range ladder() {
			if needed > s.gain(func(statement, d int) float64 {
				if size, varies := sizes[[2]int{statement, d}]; varies && chosen(size) {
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
	busiest := slices.MaxFunc(s.statements, func(x, y *statement) int { return cmp.Compare(s.whole.weight(x), s.whole.weight(y)) })
	uniform := least(func(size) bool { return true })
	var tests, factors []*scop.Expr
	var tested []string
	work := int64(1)
	for d := range busiest.Coords {
		own := sizes[[2]int{busiest.index, d}]
		if own.params == "" {
			continue
		}
		extent := scop.Apply(scop.OpAdd, scop.Affine(own.extent), scop.Const(1))
		if n := least(func(other size) bool { return other.params == own.params }); n > 1 && !slices.Contains(tested, own.params) {
			tests = append(tests, scop.Apply(scop.OpLE, scop.Const(min(n, uniform, int64(busiest.box.Extents[d]))), extent))
		}
		tested, factors = append(tested, own.params), append(factors, extent)
		work = min(work*min(uniform, int64(busiest.box.Extents[d])), maxLeastWork)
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
func (s *Schedule) gain(sizes cost.Sizes) float64 {
	// The model knows little of what a first pass through much code costs.
	const callCycles, checkCycles, allocationCycles, rowCycles = 50, 25, 300, 150
	overhead := float64(callCycles+checkCycles*len(s.model.Checks)+allocationCycles*buffers(s.Tree)) + s.costs.Code(s.Tree)
	rows := map[*scop.Array]float64{}
	for _, st := range s.statements {
		for _, r := range st.box.Refs {
			if r.Array.Rows != nil && rows[r.Array] == 0 {
				rows[r.Array] = st.rowsOf(r, sizes)
				overhead += rowCycles * rows[r.Array]
			}
		}
	}
	after := s.costs.Cycles(s.Tree, sizes)
	if s.Tree.Any(func(t *looptree.Tree) bool { return t.Loop != nil && t.Loop.Threads }) {
		after /= 2
	}
	return s.plain.Cycles(s.source, sizes) / (after + overhead)
}

// rowsOf returns how many rows r reaches. The guard sorts those of all matrices of row pointers.
func (st *statement) rowsOf(r *cost.Ref, sizes cost.Sizes) float64 {
	rows := 1.0
	for c := range st.Coords {
		if r.Coefs[0][c] == 0 {
			continue
		}
		extent := st.box.Extents[c]
		if sizes != nil {
			extent = min(extent, sizes(st.index, c))
		}
		rows = max(rows, extent)
	}
	return rows
}

func buffers(n *looptree.Tree) int {
	count := 0
	if n.Loop != nil {
		count = len(n.Loop.Pack)
	}
	for _, child := range n.Children {
		count += buffers(child)
	}
	return count
}
