// Package normalize rewrites the working copy of a function so that more of its loops can be modelled.
//
// The working copy is also what runs when a guard fails. So every rewrite keeps the function's meaning
// for all inputs, and leaves code that LLVM compiles at least as well. Each applies only where it may
// help a loop, and everything else keeps its names and its instructions.
package normalize

import (
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// maxRewrites bounds how often one rewrite copies code in one function.
const maxRewrites = 16

// Function normalizes f, in which every value must have a name. Declarations that it needs go into the patch.
func Function(m *ir.Module, patch *ir.Patch, f *ir.Func) {
	promote.Slots(f)
	for removeTrivialPhis(f) {
	}
	e := newEditor(m, patch, f)
	e.shapeLoops()
	for _, rewrite := range []func() bool{
		e.expandAssignments, e.forwardFields, e.foldFields, e.mergeSkips, e.clearWholeArrays, e.dropUnreadSlots, e.readTablesInPlace, e.splitPairs, e.unrollShortLoop, e.unrollBlocks,
		e.splitSlots, e.addRuns, e.measureRows, e.uncollapse, e.followSwappedCells, e.recoverPointers, e.shortenExtremes,
	} {
		for n := 0; n < maxRewrites && rewrite(); n++ {
			e.tidy()
		}
	}
	for n := 0; n < maxRewrites/2 && e.unswap(); n++ {
		e.shapeLoops()
	}
}

// tidy brings the function back into form after a rewrite.
func (e *editor) tidy() {
	e.flush()
	for again := true; again; {
		promote.Slots(e.f)
		again = removeTrivialPhis(e.f) || e.fold()
	}
	e.sweep()
	e.shapeLoops()
}
