package search

import (
	"math"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A size is the extent of a coordinate as a function of the parameters.
type size struct {
	extent isl.PwAff
	// params names those that it depends on. Extents with the same ones are taken to be equal.
	params string
}

func (s size) count() *scop.Expr { return scop.Apply(scop.OpAdd, scop.Affine(s.extent), scop.Const(1)) }

// sizeOf returns the extent of a coordinate. One like i + j is long if i is, but has no more instances for each i
// than the loop over j has iterations, so that is what counts.
func (st *statement) sizeOf(c int) size {
	whole := st.extentOf(st.Coords[c])
	if strings.Contains(whole.params, " ") && movers(st.Coords[c]) != movers(st.Counters[c]) {
		if own := st.extentOf(st.Counters[c]); own.params != "" && len(own.params) < len(whole.params) {
			return own
		}
	}
	return whole
}

func (st *statement) extentOf(value isl.Aff) size {
	values := st.Times.Domain().RemoveDivs().Apply(value.ToMap()).RemoveDivs()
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

// AddTests gives the schedule's model the test of the sizes and the trial. A plan that is not expected to pay
// has been asked for, and runs at any size.
func (s *Schedule) AddTests(model *scop.Scop) {
	if s.Pays() {
		model.Worthwhile, model.Trial = s.worthwhile(), s.trial()
		s.assumeLarge(model)
	}
}

// assumeLarge tells the model what the test of the sizes leaves of them, since loops for all sizes take isl far
// longer and have many more cases. In tiles that lean, every loop of a statement must have a few iterations.
func (s *Schedule) assumeLarge(model *scop.Scop) {
	const few = 4
	leans := slices.ContainsFunc(s.Plan.Moves, func(m moves.Move) bool {
		tile, tiles := m.Action.(moves.Tile)
		return tiles && slices.ContainsFunc(tile.Loops, func(a moves.Aligned) bool { return len(a.Skew) > 0 })
	})
	assumed := s.a.Set(model.Assumed)
	for _, st := range s.statements {
		for d := range st.Coords {
			least := s.tested[[2]int{st.index, d}]
			if leans && d > 0 && !st.box.Exact.Has(d) && st.box.Tied[d] == 0 {
				least = few
			}
			if least < 2 {
				continue
			}
			if own := st.sizeOf(d); own.params != "" && len(own.extent.Pieces()) == 1 {
				pieces := own.extent.Pieces()
				limit := pieces[0].Value.DomainSpace().Constant(s.a.Int(min(least, few) - 1))
				if large := assumed.Intersect(pieces[0].Value.ToPwAff().GESet(limit.ToPwAff()).Params()); large.RemoveDivs().IsSubset(large) && !large.IsEmpty() {
					assumed = large
				}
			}
		}
	}
	model.Assumed = assumed.Coalesce().Text()
}

// worthwhile returns the test for sizes at which the cost model expects the plan to repay its guard.
// Each extent of the busiest statement has a least value. So has their product, and the product of all
// but any one, since one long loop does not make up for several short ones.
func (s *Schedule) worthwhile() *scop.Expr {
	if s.onlySpecializes() {
		return scop.Holds(s.withVersion())
	}
	s.tested = map[[2]int]int64{}
	t := sizeTest{Schedule: s, sizes: map[[2]int]size{}, floors: map[string]int64{}, busiest: s.whole.heaviest().statement}
	// The model flatters an elaborate plan at small sizes, so more is asked of it there. But small sizes
	// matter only in a nest that is called often, and a trial then finds out.
	t.needed = min(max(s.gain(nil)/3, s.neededGain()), 2.5)
	if s.Trials && s.Target.CanTime(s.model) {
		t.needed = s.neededGain()
	}
	var kinds []string
	for _, st := range s.statements {
		for d := range st.Coords {
			if st.box.Exact.Has(d) {
				continue
			}
			own := st.sizeOf(d)
			if t.sizes[[2]int{st.index, d}] = own; st == t.busiest && own.params != "" && !slices.Contains(kinds, own.params) {
				kinds = append(kinds, own.params)
			}
		}
	}
	// A sibling's extent follows that of the busiest statement, whatever it is called.
	for at, own := range t.sizes {
		if sibling := t.sizes[[2]int{t.busiest.index, at[1]}]; own.params != "" && !slices.Contains(kinds, own.params) && len(s.statements[at[0]].Coords) == len(t.busiest.Coords) {
			t.sizes[at] = size{own.extent, sibling.params}
		}
	}
	var tests []*scop.Expr
	add := func(test *scop.Expr) {
		if test != nil && !slices.ContainsFunc(tests, func(other *scop.Expr) bool { return other.Key() == test.Key() }) {
			tests = append(tests, test)
		}
	}
	for _, kind := range kinds {
		add(t.atLeast(func(params string) bool { return params == kind }, true))
	}
	// Each extent pays by now, so what is left to rule out is a loss.
	t.needed = max(margin, t.needed*0.8)
	for _, kind := range kinds {
		if len(kinds) > 2 {
			add(t.atLeast(func(params string) bool { return params != kind }, false))
		}
	}
	if len(kinds) > 1 {
		add(t.atLeast(func(string) bool { return true }, false))
	}
	if len(tests) == 0 {
		return nil
	}
	return scop.Apply(scop.OpAnd, tests...)
}

// A sizeTest finds the parts of that test.
type sizeTest struct {
	*Schedule
	// sizes has those that vary, by statement and coordinate.
	sizes map[[2]int]size
	// floors has the least extent of each kind on its own. The products are sought among sizes well above them.
	floors  map[string]int64
	busiest *statement
	needed  float64
}

// least returns the smallest extent of the chosen sizes that pays while the others are large, and past which none loses.
func (t sizeTest) least(chosen func(params string) bool) int64 {
	paying, largest := int64(longVector), 0.0
	for _, st := range t.statements {
		largest = max(largest, slices.Max(st.box.Extents[:]))
	}
	for _, n := range ladder() {
		gain := math.Inf(1)
		if float64(n) < largest {
			gain = t.gain(func(statement, d int) float64 {
				if size, varies := t.sizes[[2]int{statement, d}]; varies && chosen(size.params) {
					return float64(max(n, 2*t.floors[size.params]))
				}
				return math.Inf(1)
			})
		}
		if gain < margin {
			break
		} else if gain >= t.needed {
			paying = n
		}
	}
	return paying
}

// atLeast tests the product of the chosen extents, or with alone the first of them. It returns nil if any will do.
func (t sizeTest) atLeast(chosen func(params string) bool, alone bool) *scop.Expr {
	least, work := t.least(chosen), int64(1)
	var factors []*scop.Expr
	for d := range t.busiest.Coords {
		own := t.sizes[[2]int{t.busiest.index, d}]
		if own.params == "" || !chosen(own.params) || alone && len(factors) > 0 {
			continue
		}
		if alone {
			t.floors[own.params] = max(least, t.leastLanes(d))
			t.tested[[2]int{t.busiest.index, d}] = min(t.floors[own.params], int64(t.busiest.box.Extents[d]))
		}
		extent := max(least, t.floors[own.params])
		factors, work = append(factors, own.count()), min(work*min(extent, int64(t.busiest.box.Extents[d])), maxLeastWork)
	}
	if work <= 1 {
		return nil
	}
	return scop.Apply(scop.OpLE, scop.Const(work), scop.Apply(scop.OpMul, factors...))
}

// leastLanes returns the extent under which a coordinate of the busiest statement fills no vector. The code for
// what is left over is then all that runs, and that is made to be small rather than fast.
func (t sizeTest) leastLanes(coord int) (lanes int64) {
	// What is packed must serve more than one block, and a block more than one term. In a deeper nest than a
	// product, such as a convolution with a window of 3, other loops may see to that.
	const leastWithPacking, productDepth = 8, 3
	packs := buffers(t.Tree) > 0 && len(t.busiest.Coords) <= productDepth
	if packs {
		lanes = leastWithPacking / 2
	}
	t.Tree.Any(func(tree *looptree.Tree) bool {
		if l := tree.Loop; l != nil && l.Rows[t.busiest.index].Coord == coord && slices.Contains(tree.Statements(), t.named[t.busiest.index]) {
			if lanes = max(lanes, int64(l.Vector)); l.Jam > 1 && packs {
				lanes = max(lanes, leastWithPacking)
			}
		}
		return false
	})
	return lanes
}

// trial returns how the program is to time the plan against the source.
func (s *Schedule) trial() *scop.Trial {
	trial, busiest := &scop.Trial{Gain: s.Gain()}, s.whole.heaviest().statement
	for d := range busiest.Coords {
		if own := busiest.sizeOf(d); own.params != "" {
			trial.Extents = append(trial.Extents, own.count())
		}
	}
	return trial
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
	const callCycles, checkCycles, allocationCycles, lookCycles, sortCycles = 50, 25, 300, 6, 150
	overhead := float64(callCycles+checkCycles*len(s.model.Checks)+allocationCycles*buffers(s.Tree)) + s.costs.Code(s.Tree)
	rows, rowCycles := map[*scop.Array]float64{}, float64(lookCycles)
	if s.whole.anyRef(func(_ *statement, r *cost.Ref) bool { return r.Write && r.Array.Rows != nil }) {
		rowCycles = sortCycles
	}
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

// rowsOf returns how many rows r reaches. If it may write one, the guard sorts those of all matrices of row pointers.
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
