package lines

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

const (
	// usualExtent stands for one that is known only at run time.
	usualExtent = 32
	// leastGain is the estimate below which its error could hide a loss.
	leastGain = 1.3
	// An operation in vectors takes longer than one alone, since LLVM pairs some of those and the scratch arrays
	// take more of the cache.
	vectorFactor = 1.4
	// shuffling is what it takes in each lane to move an element that has no neighbour in the next.
	shuffling = 1.0
	// callWork is what a call of the math library takes, which runs lane by lane.
	callWork = 40
)

// candidates returns the loops around a run, but for the innermost, in which it would gain from lanes.
// The most promising come first, and among equals the innermost.
func (n *nest) candidates(busiest *dataflow.Run) (choices []*choice) {
	sweep := func(loop *scop.Node) []*dataflow.Run {
		return slices.DeleteFunc(slices.Clone(n.runs), func(r *dataflow.Run) bool { return r.Depth(loop) < 0 })
	}
	for d := len(busiest.Loops) - 2; d >= 0; d-- {
		c := &choice{loop: busiest.Loops[d], busiest: busiest, lanes: n.lanesOf(busiest.Loops[d])}
		if c.lanes < 2 {
			continue
		}
		if c.gain = n.gainOf(sweep(c.loop), c); n.force || c.gain >= leastGain && extentOf(busiest, d) >= float64(2*c.lanes) {
			choices = append(choices, c)
		}
	}
	const clearly = 1.3
	slices.SortStableFunc(choices, func(x, y *choice) int { return int(math.Log(y.gain/x.gain) / math.Log(clearly)) })
	return choices
}

// lanesOf returns how many iterations of a loop fill a vector, or 0 if some statement in it cannot run in one.
func (n *nest) lanesOf(loop *scop.Node) int {
	widest := 1
	for _, r := range n.runs {
		if r.Depth(loop) < 0 {
			continue
		}
		if !spmd.Fits(r.Stmt) || slices.ContainsFunc(r.Stmt.Loops, func(l *scop.SourceLoop) bool { return l.Keep.NoVectorize }) {
			return 0
		}
		widest = max(widest, cost.LaneBytes(r.Stmt.Body))
	}
	lanes := n.Unit.Target().VectorBytes / widest
	// A short body waits for its recurrence, and has room for a second vector.
	if !n.isLarge() {
		lanes *= 2
	}
	return lanes
}

func extentOf(r *dataflow.Run, d int) float64 {
	if last, constant := r.Times.Range().DimMaxVal(d).Int64(); constant {
		return float64(min(last+1, usualExtent))
	}
	return usualExtent
}

func instancesOf(r *dataflow.Run) float64 {
	instances := 1.0
	for d := range r.Loops {
		instances *= extentOf(r, d)
	}
	return instances
}

func workOf(r *dataflow.Run) float64 {
	return instancesOf(r) * float64(len(slices.Collect(r.Stmt.Body.Instrs)))
}

// gainOf estimates the speed-up of some runs from a count of instructions.
func (n *nest) gainOf(runs []*dataflow.Run, chosen ...*choice) float64 {
	var before, after float64
	for _, r := range runs {
		work, instances := workOf(r), instancesOf(r)
		i := slices.IndexFunc(chosen, func(c *choice) bool { return r.Depth(c.loop) >= 0 })
		if before += work; i < 0 || n.isRagged(r, r.Depth(chosen[i].loop)) {
			after += work
			continue
		}
		depth := r.Depth(chosen[i].loop)
		after += work * vectorFactor / float64(chosen[i].lanes)
		for _, access := range r.Stmt.Accesses {
			if access.Instr.Call != nil && !cost.IsLibraryRoot(r.Stmt, access.Instr) {
				before, after = before+instances*callWork, after+instances*callWork
			} else if n.liesApart(access, depth) {
				after += instances * shuffling
			}
		}
	}
	return before / max(after, 1)
}

// isRagged reports whether the iterations of a loop differ in which instances of r they run, so that they take turns.
func (n *nest) isRagged(r *dataflow.Run, depth int) bool {
	times := r.Times.Range()
	return !r.Prefix(depth+1).Range().AddDims(isl.Out, len(r.Loops)-depth-1).Intersect(times.ToMapRange().Eliminate(isl.Out, depth, 1).Range()).IsSubset(times)
}

// liesApart reports whether an access reaches other elements in each lane, which are not neighbours.
func (n *nest) liesApart(access *scop.Access, depth int) bool {
	return !access.Exact || slices.ContainsFunc(n.Arena.UnionMap(access.Latest).Maps(), func(cells isl.Map) bool {
		array := n.Scop.Array(cells.TupleName(isl.Out))
		if array.Class != scop.Original || !cells.InvolvesDims(isl.In, depth, 1) {
			return false
		}
		last := array.Rank() - 1
		return array.Strides[last].Const != n.Unit.Module.Layout.SizeOf(array.Elem) || cells.ProjectOut(isl.Out, last, 1).InvolvesDims(isl.In, depth, 1)
	})
}
