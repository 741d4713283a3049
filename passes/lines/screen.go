package lines

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/internal/scop/expansion"
)

// This file tells which nests are better left to "schedule".

// isLarge reports whether the search of "schedule" would take long.
func (n *nest) isLarge() bool {
	const leastAccesses = 40
	return n.Scop.AccessCount() >= leastAccesses
}

// hasScratchLines reports whether a nest over a grid writes several arrays of one dimension. That search would
// give each of them a copy as large as the grid, which seldom pays.
func (n *nest) hasScratchLines() bool {
	const several = 3
	lines := 0
	for _, array := range n.Scop.Arrays {
		if array.Class != scop.Register && array.Rank() == 1 && slices.ContainsFunc(n.Scop.Stmts, func(st *scop.Stmt) bool {
			return len(st.Loops) > 1 && slices.ContainsFunc(st.Accesses, func(a *scop.Access) bool { return a.MayReach(array) && n.fillsLine(st, a) })
		}) {
			lines++
		}
	}
	return lines >= several || lines > 0 && slices.ContainsFunc(n.Scop.Stmts, n.extendsLine)
}

// extendsLine reports whether st computes an element of a scratch line from the one before, as for polynomials of rising degree.
func (n *nest) extendsLine(st *scop.Stmt) bool {
	return len(st.Loops) > 1 && slices.ContainsFunc(st.Accesses, func(write *scop.Access) bool {
		return n.fillsLine(st, write) && slices.ContainsFunc(st.Accesses, func(read *scop.Access) bool {
			written, cells := n.Arena.UnionMap(write.Latest).Maps(), n.Arena.UnionMap(read.Latest).Maps()
			return !read.IsWrite() && read.Exact && len(written) == 1 && len(cells) == 1 && written[0].TupleName(isl.Out) == cells[0].TupleName(isl.Out) &&
				!written[0].ApplyRange(cells[0].Reverse()).Deltas().FixInt(isl.Out, len(st.Loops)-1, 1).IsEmpty()
		})
	})
}

// fillsLine reports whether an access is a write that follows just the innermost loop.
func (n *nest) fillsLine(st *scop.Stmt, write *scop.Access) bool {
	if !write.IsWrite() || !write.Exact {
		return false
	}
	last := len(st.Loops) - 1
	return !slices.ContainsFunc(n.Arena.UnionMap(write.Latest).Maps(), func(cells isl.Map) bool {
		return cells.InvolvesDims(isl.In, 0, last) || !cells.InvolvesDims(isl.In, last, 1)
	})
}

// outdoesSearch reports whether a choice is better than what "schedule" would find, which can also interchange, tile
// and transpose. That takes scratch lines, or else a large body that does not walk along its rows.
func (n *nest) outdoesSearch(c *choice) bool {
	depth, long, accesses := c.busiest.Depth(c.loop), 0, 0
	for d := depth + 1; d < len(c.busiest.Loops); d++ {
		if extentOf(c.busiest, d) > cost.TinyLoop {
			long++
		}
	}
	for _, r := range n.runs {
		if r.Depth(c.loop) >= 0 {
			accesses += len(r.Stmt.Accesses)
		}
	}
	return long == 1 && (slices.ContainsFunc(c.scratch, func(x *expansion.Scratch) bool { return x.Array.Class != scop.Register }) ||
		accesses > detect.LargeBody && slices.ContainsFunc(c.busiest.Stmt.Accesses, func(a *scop.Access) bool { return n.liesApart(a, depth) }))
}
