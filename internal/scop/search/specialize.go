package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
)

// A short loop whose length is known only at run time spends most of its time on starting and ending. With a
// constant, LLVM unrolls it, and finds the instructions for sums of narrow integers:
//
//	for k < group                    if (group == 16) for k < 16 …
//	  dot += a[k] * b[k]     ==>     else if (group == 32) for k < 32 …

const (
	// maxSpecialized is the longest loop that gains from a constant.
	maxSpecialized = 64
	// specializedGain is about the least that it then gains. A plan that is expected to gain more is preferred.
	specializedGain = 2
)

// specialized returns the source's order with versions for the likely lengths of its innermost loop, or nil.
func (n *nest) specialized() *Schedule {
	st := n.whole.heaviest().statement
	last := len(st.Coords) - 1
	if last < 2 || st.box.Size() > maxCode/cost.TinyLoop {
		return nil
	}
	param, versions := n.lengthOf(st, last), n.likelyLengths(st, last)
	if usual, known := n.Expected[param]; known {
		versions = slices.DeleteFunc([]int64{usual}, func(length int64) bool { return length < 2 || length > maxSpecialized })
	}
	if param == "" || len(versions) == 0 {
		return nil
	}
	s, _ := n.apply(&moves.Plan{Specialize: param, Versions: versions}) // there are no moves that could fail
	return s
}

// lengthOf returns the parameter that is the number of iterations of a loop, or "".
func (n *nest) lengthOf(st *statement, c int) string {
	size := st.sizeOf(c)
	if !n.hasParam(size.params) {
		return ""
	}
	length := n.a.PwAff(isl.Text(fmt.Sprintf("[%s] -> { [(%[1]s - 1)] }", size.params)))
	if !size.extent.Domain().IsSubset(size.extent.EQSet(length)) {
		return ""
	}
	return size.params
}

func (n *nest) hasParam(name string) bool {
	return slices.ContainsFunc(n.model.Params, func(p *scop.Param) bool { return p.Name == name })
}

// likelyLengths returns those of a sum over a square window or a group within a row, and else none.
func (n *nest) likelyLengths(st *statement, last int) []int64 {
	writesAlong := func(c int) bool {
		return slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Write && r.Uses.Has(c) })
	}
	if writesAlong(last) {
		return nil
	}
	narrow := st.sumsNarrow(2)
	square := last >= 3 && n.lengthOf(st, last-1) == n.lengthOf(st, last) && !writesAlong(last-1)
	// The groups of a row, unlike the rows of a matrix, are also those of the other operand.
	grouped := !slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Uses.Has(last) && !r.Uses.Has(last-1) })
	switch {
	case square && narrow:
		return []int64{4, 8, 16}
	case square:
		return []int64{2, 3}
	case grouped && narrow:
		return []int64{16, 32, 64}
	}
	return nil
}

// sumsNarrow reports whether st is a reduction along its innermost loop, over integers of at most so many bytes.
func (st *statement) sumsNarrow(bytes float64) bool {
	return st.box.Reorderable && !slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Uses.Has(len(st.Coords)-1) && r.Bytes > bytes })
}

// sumsDistances reports whether st adds up absolute differences of bytes. One instruction does that
// for a whole row of a block, which no lanes across the rows can match.
func (st *statement) sumsDistances() bool {
	return len(st.Coords) > 0 && st.sumsNarrow(1) &&
		slices.ContainsFunc(slices.Collect(st.Stmt.Body.Instrs), func(in *ir.Instr) bool { return effect.Intrinsic(in) == "abs" })
}

// onlySpecializes reports whether all that the plan gains comes from its constants, which the cost model does not price.
func (s *Schedule) onlySpecializes() bool { return s.Plan.Specialize != "" && len(s.Plan.Moves) == 0 }

// withVersion returns the values that have code of their own.
func (s *Schedule) withVersion() isl.Set {
	values := s.a.Set("{ : false }")
	for _, value := range s.Plan.Versions {
		values = values.Union(s.a.Set(isl.Text(fmt.Sprintf("[%s] -> { : %[1]s = %d }", s.Plan.Specialize, value))))
	}
	return values.Coalesce()
}

func (s *Schedule) specialize(model *scop.Scop) {
	for _, p := range model.Params {
		if p.Name == s.Plan.Specialize {
			p.Versions = s.Plan.Versions
		}
	}
}
