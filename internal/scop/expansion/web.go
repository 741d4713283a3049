package expansion

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A web is a set of accesses to one array that pass values to each other and to no other access.
// So it can move to storage of its own.
type web struct {
	an      *dataflow.Analysis
	array   *scop.Array
	touches []*dataflow.Touch
	// uses are the reads, and the may-writes that leave a final value, since they may keep the old one.
	uses []use
	// last holds { Array[] -> Writer[] } for the final values that later code can see.
	last []dataflow.Source
}

type use struct {
	*dataflow.Touch
	*dataflow.Flow
}

// websOf splits the accesses to array into webs. Reads that see only initial values belong to none.
func websOf(an *dataflow.Analysis, array *scop.Array) []*web {
	var webs []*web
	owner := map[*dataflow.Touch]*web{}
	for _, write := range an.Writes(array) {
		owner[write] = &web{an: an, array: array, touches: []*dataflow.Touch{write}}
		webs = append(webs, owner[write])
	}
	join := func(w *web, u use) {
		w.uses = append(w.uses, u)
		for _, source := range u.Sources {
			if other := owner[source.Write]; other != w {
				w.touches, w.uses = append(w.touches, other.touches...), append(w.uses, other.uses...)
				w.last = append(w.last, other.last...)
				for _, t := range other.touches {
					owner[t] = w
				}
				webs = slices.DeleteFunc(webs, func(x *web) bool { return x == other })
			}
		}
	}
	for _, read := range an.Reads(array) {
		if flow := an.Flow(read); len(flow.Sources) > 0 {
			w := owner[flow.Sources[0].Write]
			w.touches = append(w.touches, read)
			join(w, use{read, flow})
		}
	}
	if !array.LiveOut {
		return webs
	}
	for _, last := range an.FinalVersions(array).Sources {
		write, w := last.Write, owner[last.Write]
		w.last = append(w.last, last)
		if !an.Kills(write) {
			kept := write.Redirected(array, last.From.Reverse())
			join(w, use{kept, an.Flow(kept)})
		}
	}
	return webs
}

// sourced returns the instances of u that may see a write.
func (u use) sourced() isl.Set {
	instances := u.Cells.Domain().Space().EmptySet()
	for _, source := range u.Sources {
		instances = instances.Union(source.From.Domain())
	}
	return instances.Coalesce()
}

func (w *web) hasRead() bool {
	return slices.ContainsFunc(w.touches, func(t *dataflow.Touch) bool { return !t.Access.IsWrite() })
}

func (w *web) isExact() bool {
	return !slices.ContainsFunc(w.touches, func(t *dataflow.Touch) bool { return !t.Access.Exact })
}

// hasKnownSources reports whether every write is sure to happen and every read can follow its source.
func (w *web) hasKnownSources() bool {
	return !slices.ContainsFunc(w.touches, func(t *dataflow.Touch) bool {
		if t.Access.IsWrite() {
			return !w.an.Kills(t)
		}
		return !t.Access.Exact
	})
}

// isDelayLine reports whether the web is an array whose one write reuses its cells, and whose
// values feed no later value of it directly. Then its order is all that ties the iterations together.
func (w *web) isDelayLine() bool {
	writes := slices.DeleteFunc(slices.Clone(w.touches), func(t *dataflow.Touch) bool { return !t.Access.IsWrite() })
	if w.array.Class == scop.Register || len(writes) != 1 || !w.isExact() || !w.hasKnownSources() || writes[0].Cells.IsInjective() {
		return false
	}
	needed := writes[0].Stmt.Needed(writes[0].Access.Instr)
	return !slices.ContainsFunc(w.uses, func(u use) bool { return needed[u.Access.Instr] })
}

// mixesInitial reports whether data decides if some instance sees a value from before the SCoP.
func (w *web) mixesInitial() bool {
	// A scalar has no such value.
	return w.array.Class != scop.Register && slices.ContainsFunc(w.uses, func(u use) bool {
		unsure := u.Initial.Domain()
		if !u.Access.IsWrite() {
			unsure = unsure.Intersect(u.sourced())
		}
		return !w.an.Never(unsure)
	})
}

// freeDepth returns the number of outer loops that enclose the whole web and carry none of its values.
func (w *web) freeDepth() int {
	depth := len(w.touches[0].Loops)
	for _, t := range w.touches {
		depth = min(depth, t.SharedLoops(w.touches[0].Placed))
	}
	for _, u := range w.uses {
		for _, source := range u.Sources {
			for depth > 0 && !w.an.Never(source.From.Subtract(u.Together(source.Write.Run, depth)).Wrap()) {
				depth--
			}
		}
	}
	return depth
}

// reusingLoops returns those of the first depth loops whose iterations share a cell.
func (w *web) reusingLoops(depth int) []int {
	visits := w.touches[0].Cells.Reverse().ApplyRange(w.touches[0].Prefix(depth)) // { Array[] -> Time[] }
	for _, t := range w.touches[1:] {
		visits = visits.Union(t.Cells.Reverse().ApplyRange(t.Prefix(depth)))
	}
	visits = visits.Coalesce()
	var loops []int
	for d := range depth {
		// { [cell, outer iterations] -> [iteration of loop d] }
		iterations := visits.ProjectOut(isl.Out, d+1, depth-d-1).MoveDims(isl.In, w.array.Rank(), isl.Out, 0, d)
		if !iterations.IsSingleValued() {
			loops = append(loops, d)
		}
	}
	return loops
}
