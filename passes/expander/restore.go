package expander

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// restore undoes an expansion that the schedule has no use for: if the layout has the shape of the
// array that the final values are copied to, the values can live there. It reports whether they do.
func (l *layout) restore() bool {
	copies := l.copiesBack()
	if len(copies) == 0 || l.narrowed || len(l.sizes) == 0 || len(l.sizes) != copies[0].Array.Rank() ||
		slices.ContainsFunc(l.loops[:l.private], func(n *scop.Node) bool { return n.Loop.Threads || n.Loop.Lanes() > 1 }) {
		return false
	}
	home, ok := l.home(copies)
	if !ok {
		return false
	}
	for _, t := range l.touches {
		t.Access.Redirect(l.an.Arena, t.Stmt, t.Cells.ApplyRange(home))
	}
	// The iterations now share cells.
	for _, n := range l.loops[:l.private] {
		n.Loop.Parallel = false
	}
	for _, c := range copies {
		l.an.Scop.RemoveStmt(c.Stmt)
	}
	l.an.Refresh()
	return true
}

// copiesBack returns the writes that copy the array to an original one, if that has no other accesses.
func (l *layout) copiesBack() []*dataflow.Touch {
	isCopy := func(t *dataflow.Touch) bool {
		if t.Stmt.Kind != scop.CopyStmt || t.Access != t.Stmt.Accesses[len(t.Stmt.Accesses)-1] {
			return false
		}
		return !slices.ContainsFunc(l.an.Of(t.Stmt.Accesses[0]), func(read *dataflow.Touch) bool { return read.Array != l.array })
	}
	for _, array := range l.an.Scop.Arrays {
		touches := l.an.Touching(array)
		if array.Class == scop.Original && len(touches) > 0 && !slices.ContainsFunc(touches, func(t *dataflow.Touch) bool { return !isCopy(t) }) {
			return touches
		}
	}
	return nil
}

// home returns { Array[] -> Original[] }, if the trailing subscripts give each cell an element that
// it has to itself in its iteration, and the last cell to use an element is the one copied there.
func (l *layout) home(copies []*dataflow.Touch) (isl.Map, bool) {
	copied := l.visits.Domain().Space().EmptySet().Cross(copies[0].Cells.Range()) // { Array[] -> Original[] }
	for _, c := range copies {
		for _, read := range l.an.Of(c.Stmt.Accesses[0]) {
			copied = copied.Union(read.Cells.Reverse().ApplyRange(c.Cells))
		}
	}
	visits := l.visitsAt(l.private)
	leading := l.array.Rank() - copies[0].Array.Rank()
	home := copied.Eliminate(isl.In, 0, leading).AffineHull().ToMap().IntersectDomain(visits.Domain())
	if !home.IsSingleValued() || !l.an.Covers(home.Domain(), visits.Domain()) || !l.an.Covers(copied.Range(), home.Range()) ||
		!visits.FlatRangeProduct(home).IsInjective() {
		return home, false
	}
	// { Array[] -> Array[] }: from a copied cell to the others of its element
	rivals := copied.ApplyRange(home.Reverse())
	return home, rivals.IsDisjoint(visits.LexLTMap(visits))
}
