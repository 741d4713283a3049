package dataflow

import (
	"cmp"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// manyAccesses is the number in one statement from which it pays to merge them.
const manyAccesses = 16

// Footprints is [Touches], but a statement with many accesses has one touch for all of them that have one array and
// mode. Its reads then count as coming before its writes. So a model has no dependence, and sees no earlier
// value, that its footprints do not.
func Footprints(a *isl.Arena, s *scop.Scop, runs []*Run) []Touch {
	var prints []Touch
	for _, run := range runs {
		if len(run.Stmt.Accesses) < manyAccesses {
			prints = append(prints, Touches(a, s, []*Run{run})...)
		} else {
			prints = append(prints, merged(a, s, run)...)
		}
	}
	return prints
}

func merged(a *isl.Arena, s *scop.Scop, run *Run) []Touch {
	// In the order of their texts neighbours follow each other, so that the union stays a few boxes.
	accesses := slices.SortedFunc(slices.Values(run.Stmt.Accesses), func(x, y *scop.Access) int {
		return cmp.Or(cmp.Compare(x.Mode, y.Mode), len(x.Latest)-len(y.Latest), cmp.Compare(x.Latest, y.Latest))
	})
	var prints []Touch
	for _, access := range slices.CompactFunc(accesses, func(x, y *scop.Access) bool { return x.Mode == y.Mode && x.Latest == y.Latest }) {
		for _, cells := range a.UnionMap(access.Latest).Maps() {
			array := s.Array(cells.TupleName(isl.Out))
			if i := slices.IndexFunc(prints, func(t Touch) bool { return t.Array == array && t.Access.Mode == access.Mode }); i >= 0 {
				prints[i].Cells = prints[i].Cells.Union(cells).Coalesce()
				continue
			}
			ref := scop.AccessRef{Stmt: run.Stmt.Name}
			if access.IsWrite() {
				ref.Access = len(run.Stmt.Accesses) - 1
			}
			prints = append(prints, Touch{run, ref, access, array, cells})
		}
	}
	for i := range prints {
		prints[i].Cells = prints[i].Cells.IntersectDomain(run.Times.Domain())
	}
	return prints
}

// Exposed returns the part of read, { Stmt[] -> Array[] }, that none of writes precedes within one iteration of
// the first depth loops.
func Exposed(read Touch, writes []Touch, depth int) isl.Map {
	rest := read.Cells
	for _, write := range writes {
		if write.SharedLoops(read.Placed) < depth || rest.PlainIsEmpty() || write.Index > read.Index && write.SharedLoops(read.Placed) == depth {
			continue
		}
		earlier := write.Before(read.Run).Intersect(write.Together(read.Run, depth)) // { Write[] -> Read[] }
		if write.Run == read.Run && write.Ref.Access < read.Ref.Access {
			earlier = earlier.Union(read.Times.Domain().Identity())
		}
		rest = rest.Subtract(earlier.Reverse().ApplyRange(write.Cells))
	}
	return rest
}
