package simplify

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
)

// detachTotals gives a statement of its own to what a recurrence only sums up or keeps the best of. The
// recurrence may then run as a wave, and the total follow it in order.
//
//	d = f(u[i][j-1], u[i-1][j]); u[i][j] += d; sum += d * d;     ==>     d = …; u[i][j] += d;     sum += d * d;
func (s *simplifier) detachTotals() {
	for _, leaf := range s.Scop.Schedule.Leaves() {
		st := s.Scop.Stmt(leaf.Stmt)
		if !s.quick || len(leaf.Loops) < 2 || len(st.Effects()) < 2 || st.HasLoop() || st.Gate() != nil ||
			slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return len(s.Of(a)) != 1 }) {
			continue
		}
		if totals := s.totalsOf(st); totals != nil && s.recurs(st, totals) && s.detach(leaf.Leaf, st, totals) {
			s.count(detachedTotals, 1)
			return
		}
	}
}

// isFixed reports whether an access keeps to one element throughout the two innermost loops.
func (s *simplifier) isFixed(a *scop.Access) bool {
	cells := s.Arena.UnionMap(a.Latest).Maps()[0]
	return a.Exact && !cells.InvolvesDims(isl.In, cells.Dim(isl.In)-2, 2)
}

// totalsOf returns the instructions that update fixed elements, which the rest of st does not touch; or nil.
func (s *simplifier) totalsOf(st *scop.Stmt) (totals spmd.Ordered) {
	var loads []*ir.Instr
	for _, load := range st.Accesses {
		array := s.Of(load)[0].Array
		if load.IsWrite() || !slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return a.IsWrite() && a.MayReach(array) }) ||
			!s.isFixed(load) || !spmd.Fits(st) {
			continue
		}
		if more := spmd.Following(st, append(slices.Clip(loads), load.Instr)...); !slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool {
			return more[a.Instr] && !s.isFixed(a)
		}) {
			loads, totals = append(loads, load.Instr), more
		}
	}
	for _, own := range st.Accesses {
		if totals[own.Instr] && slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return !totals[a.Instr] && a.MayReach(s.Of(own)[0].Array) }) {
			return nil
		}
	}
	// A wave finds an extreme by itself if the order is free.
	updates := dataflow.Updates(s.Arena, s.Scop)
	if !slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return totals[a.Instr] && a.IsWrite() && !spmd.IsExtreme(updates, a) }) {
		return nil
	}
	return totals
}

// recurs reports whether the rest of st uses its own results from both the iteration and the row before.
func (s *simplifier) recurs(st *scop.Stmt, totals spmd.Ordered) bool {
	var alongRows, acrossRows bool
	for _, write := range st.Accesses {
		for _, read := range st.Accesses {
			from, to := s.Of(write)[0], s.Of(read)[0]
			if totals[write.Instr] || !write.IsWrite() || read.IsWrite() || from.Array != to.Array {
				continue
			}
			last := from.Cells.Dim(isl.In) - 1
			distances := from.SameCell(*to).Deltas()
			alongRows = alongRows || !distances.FixInt(isl.Out, last-1, 0).FixInt(isl.Out, last, 1).IsEmpty()
			acrossRows = acrossRows || !s.isFixed(write) && !distances.FixInt(isl.Out, last-1, 1).IsEmpty()
		}
	}
	return alongRows && acrossRows
}

// detach reports false, and changes nothing, if the totals need a value that is not always computed.
func (s *simplifier) detach(leaf *scop.Leaf, st *scop.Stmt, totals spmd.Ordered) bool {
	h, own := spmd.Split(st, totals), len(st.Accesses)
	flow := spmd.FlowOf(h.Lanes.Body)
	if slices.ContainsFunc(h.Lanes.Accesses[own:], func(a *scop.Access) bool { return !flow.AlwaysRuns(a.Instr.Block) }) {
		return false
	}
	for i, passed := range h.Passed {
		array := s.Scop.NewStorage(&scop.Array{Name: "V" + st.Name, Label: "a term", Elem: passed.Elem}, nil)
		array.Kind = scop.KindValue
		cells := s.Domain(st).Space().UniverseSet().ToMapDomain().SetTupleName(isl.Out, array.Name).ToUnion().Text()
		for _, access := range []*scop.Access{h.Lanes.Accesses[own+i], h.Rest.Accesses[own+i]} {
			access.Kind, access.Original, access.Latest = scop.KindValue, cells, cells
		}
	}
	for _, half := range []*scop.Stmt{h.Lanes, h.Rest} {
		var accesses []*scop.Access
		for in := range half.Body.Instrs {
			if i := slices.IndexFunc(half.Accesses, func(a *scop.Access) bool { return a.Instr == in }); i >= 0 {
				accesses = append(accesses, half.Accesses[i])
			}
		}
		half.Accesses = accesses
	}
	*st = *h.Lanes
	s.Scop.AddAfter(leaf, h.Rest, "_total")
	return true
}
