package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// A solver that works on small blocks spends its time in nests of short loops, which LLVM unrolls in full. Only in
// that form does a model see which elements are the same, and can keep them in registers.

const (
	// maxBlockSide is the most iterations of such a loop.
	maxBlockSide = 6
	// leastBlockNests tells a solver from a window or a small product, which do better as loops.
	leastBlockNests = 3
	// maxBlockSize bounds the instructions of one nest when it is unrolled, and maxBlockLoops their number.
	maxBlockSize, maxBlockLoops = 6000, 200
)

// unrollBlocks unrolls the short loops of one such solver, and reports whether there was one.
func (e *editor) unrollBlocks() bool {
	fn := flow.New(e.m, e.f)
	i := slices.IndexFunc(fn.Loops.All, func(l *cfg.Loop) bool { return e.solvesBlocks(fn, l) })
	if i < 0 {
		return false
	}
	header := fn.Loops.All[i].Header
	for count := range maxBlockLoops {
		var last *cfg.Loop
		for _, l := range fn.Loops.All {
			if line := fn.Loops.Headed(header); line != nil && line.Contains(l) && e.isBlockSide(fn, l) {
				last = l
			}
		}
		if last == nil {
			return count > 0
		}
		e.unroll(fn, last, headerRuns(fn, last))
		e.tidy()
		e.joinChains(header)
		fn = flow.New(e.m, e.f)
	}
	return true
}

// solvesBlocks reports whether l is a long loop around others, which hold several nests of short loops.
func (e *editor) solvesBlocks(fn *flow.Func, l *cfg.Loop) bool {
	nests, alongLine := 0, false
	isNest := func(outer *cfg.Loop) bool {
		return len(outer.Children) > 0 && e.isBlockSide(fn, outer) &&
			slices.ContainsFunc(outer.Children, func(inner *cfg.Loop) bool { return e.isBlockSide(fn, inner) })
	}
	for _, child := range l.Children {
		if isNest(child) {
			nests++
			continue
		}
		for _, inner := range child.Children {
			if isNest(inner) {
				nests, alongLine = nests+1, true
			}
		}
	}
	return nests >= leastBlockNests && alongLine && copyable(fn, l) > 0 && headerRuns(fn, l) == 0
}

func (e *editor) isBlockSide(fn *flow.Func, l *cfg.Loop) bool {
	if fn.Preheader(l) == nil {
		return false
	}
	runs := headerRuns(fn, l)
	if runs == 0 || runs > maxBlockSide+1 {
		return false
	}
	_, forbidden := source.Pragmas(e.m, l)["llvm.loop.unroll.disable"]
	size := copyable(fn, l)
	return !forbidden && size > 0 && runs*size <= maxBlockSize
}

// joinChains makes one block of each run of blocks in a loop that only follow each other.
func (e *editor) joinChains(header *ir.Block) {
	g := cfg.New(e.f)
	l := g.Loops().Headed(header)
	if l == nil {
		return
	}
	joined := map[*ir.Block]bool{}
	for _, b := range l.Blocks {
		for !joined[b] && b.Terminator().Op == ir.Br && len(b.Succs()) == 1 {
			next := b.Succs()[0]
			if len(g.Preds(next)) > 1 || len(cfg.Phis(next)) > 0 {
				break
			}
			b.Instrs, joined[next] = b.Instrs[:len(b.Instrs)-1], true
			for _, in := range next.Instrs {
				b.Append(in)
			}
			renameInputs(next, b)
		}
	}
	e.f.Blocks = slices.DeleteFunc(e.f.Blocks, func(b *ir.Block) bool { return joined[b] })
	e.shapeLoops()
}
