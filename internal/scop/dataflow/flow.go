package dataflow

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A Source is a write whose values a reader may see.
type Source struct {
	Write *Touch
	// From is { Reader[] -> Writer[] } and is not empty.
	From isl.Map
}

// A Flow says where the values of one read come from.
type Flow struct {
	Sources []Source
	// Initial is { Reader[] -> Array[] }: the cells that may still hold what they held before the
	// SCoP, or in a private array nothing.
	Initial isl.Map
	// Blurred says that some source is not sure to write. Otherwise each cell that an instance
	// reads has exactly one source or is in Initial.
	Blurred bool
}

type flowKey struct {
	read *Touch
	// latest asks for the latest write that may happen, as if all were sure to.
	latest bool
}

type cachedFlow struct {
	writes []*Touch
	flow   *Flow
}

// Flow returns the sources of the cells of t, just before t runs. So t may be a write, too.
func (an *Analysis) Flow(t *Touch) *Flow { return an.cached(flowKey{read: t}) }

// FlowAmong is Flow if writes were all the writes to the array.
func (an *Analysis) FlowAmong(t *Touch, writes []*Touch) *Flow { return an.flow(t, writes, false) }

// Versions is like Flow, but gives each cell just the latest write that may have changed it.
// Two reads of one version of a cell see the same value.
func (an *Analysis) Versions(t *Touch) *Flow {
	if flow := an.Flow(t); !flow.Blurred {
		return flow
	}
	return an.cached(flowKey{read: t, latest: true})
}

func (an *Analysis) cached(key flowKey) *Flow {
	writes := an.Writes(key.read.Array)
	entry, known := an.flows[key]
	if !known || !slices.Equal(entry.writes, writes) {
		entry = cachedFlow{writes, an.flow(key.read, writes, key.latest)}
		an.flows[key] = entry
	}
	return entry.flow
}

func (an *Analysis) flow(read *Touch, writes []*Touch, latest bool) *Flow {
	// A later write can reach the read only around a loop.
	writes = slices.DeleteFunc(slices.Clone(writes), func(w *Touch) bool {
		return w.SharedLoops(read.Placed) == 0 && !an.precedes(w, read, true)
	})
	if len(writes) == 0 {
		return &Flow{Initial: read.Cells}
	}
	all := append(slices.Clone(writes), read)
	pairs, rest := an.Arena.Flow(an.inTime(read), an.sources(writes, latest), func(i, j int) (int, bool) {
		return all[i].SharedLoops(all[j].Placed), i != j && i < len(writes) && an.precedes(all[i], all[j], j == len(writes))
	})
	if extra := rest.Dim(isl.Out) - read.Cells.Dim(isl.Out); extra > 0 {
		rest = rest.ProjectOut(isl.Out, read.Cells.Dim(isl.Out), extra).SetTupleName(isl.Out, read.Cells.TupleName(isl.Out))
	}
	flow := &Flow{Initial: read.Times.ApplyRange(rest).Coalesce()}
	for i, w := range writes {
		if !pairs[i].PlainIsEmpty() {
			an.addSource(flow, w, read.Times.ApplyRange(pairs[i].Reverse()))
		}
	}
	return flow
}

// addSource adds the pairs from { Reader[] -> Time[] of w } to flow.
func (an *Analysis) addSource(flow *Flow, w *Touch, from isl.Map) {
	if !from.IsEmpty() {
		flow.Sources = append(flow.Sources, Source{w, from.ApplyRange(w.Times.Reverse()).Coalesce()})
		flow.Blurred = flow.Blurred || !an.Kills(w)
	}
}

func (an *Analysis) sources(writes []*Touch, allKill bool) []isl.FlowSource {
	sources := make([]isl.FlowSource, len(writes))
	for i, w := range writes {
		sources[i] = isl.FlowSource{Cells: an.inTime(w), Must: allKill || an.Kills(w)}
	}
	return sources
}

// inTime returns { Time[] -> Array[] }. For a private array the cell also names the copy.
func (an *Analysis) inTime(t *Touch) isl.Map {
	cells, known := an.timed[t]
	if known {
		return cells
	}
	cells = t.Cells
	if private := t.Array.Private; private > 0 {
		depth := min(private, len(t.Loops))
		owner := t.Prefix(depth).AddDims(isl.Out, private-depth)
		for d := depth; d < private; d++ {
			owner = owner.FixInt(isl.Out, d, 0)
		}
		cells = cells.FlatRangeProduct(owner)
	}
	cells = cells.ApplyDomain(t.Times)
	an.timed[t] = cells
	return cells
}

// Final returns the flow into the code after the SCoP, whose instances are the cells of array:
// each From is { Array[] -> Writer[] }, and Initial holds the written cells that no must-write reaches.
// A private array has no final values.
func (an *Analysis) Final(array *scop.Array) *Flow {
	writes := an.Writes(array)
	entry, known := an.finals[array]
	if !known || !slices.Equal(entry.writes, writes) {
		entry = cachedFlow{writes, an.final(array, writes, false)}
		an.finals[array] = entry
	}
	return entry.flow
}

// FinalAmong is Final if writes were all the writes to the array.
func (an *Analysis) FinalAmong(array *scop.Array, writes []*Touch) *Flow {
	return an.final(array, writes, false)
}

// FinalVersions is like Final, but gives each cell just the last write that may change it.
func (an *Analysis) FinalVersions(array *scop.Array) *Flow {
	return an.final(array, an.Writes(array), true)
}

func (an *Analysis) final(array *scop.Array, writes []*Touch, latest bool) *Flow {
	space := an.Context.Space().SetFromParams().AddDims(isl.Out, array.Rank()).SetTupleName(isl.Out, array.Name)
	if len(writes) == 0 || array.Private > 0 {
		return &Flow{Initial: space.EmptySet().Identity()}
	}
	written := space.EmptySet()
	for _, w := range writes {
		written = written.Union(w.Cells.Range())
	}
	n := len(writes)
	pairs, rest := an.Arena.Flow(space.UniverseSet().Identity(), an.sources(writes, latest), func(i, j int) (int, bool) {
		if i == n || j == n {
			return 0, i != n
		}
		return writes[i].SharedLoops(writes[j].Placed), an.precedes(writes[i], writes[j], false)
	})
	flow := &Flow{Initial: rest.IntersectDomain(written)}
	for i, w := range writes {
		an.addSource(flow, w, pairs[i].Reverse())
	}
	return flow
}
