package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// mergeSkips makes one loop of the two into which LLVM splits a loop with a continue at its top, as in Rust's
// if i == j { continue }. The outer header then has nothing but PHIs, and the two loops step one counter.
func (e *editor) mergeSkips() bool {
	for _, inner := range cfg.New(e.f).Loops().All {
		outer := inner.Parent
		if outer == nil || len(inner.Children) > 0 || len(outer.Header.Instrs) != len(cfg.Phis(outer.Header))+1 ||
			!slices.Equal(outer.Header.Succs(), []*ir.Block{inner.Header}) || !shareCounter(outer, inner) {
			continue
		}
		if inner.Latches[0].Terminator().Op == ir.Br {
			e.mergeHeaders(outer.Header, inner)
			return true
		}
	}
	return false
}

func shareCounter(outer, inner *cfg.Loop) bool {
	return slices.ContainsFunc(cfg.Phis(inner.Header), func(phi *ir.Instr) bool {
		start := instr(cfg.Incoming(phi, outer.Header), ir.Phi)
		next := instr(cfg.Incoming(phi, inner.Latches[0]), ir.Add, ir.GetElementPtr)
		return start != nil && start.Block == outer.Header && next != nil && next.Args[0] == phi && cfg.Incoming(start, outer.Latches[0]) == next
	})
}

// mergeHeaders leads the back edges of inner to the header of the loop around it.
func (e *editor) mergeHeaders(header *ir.Block, inner *cfg.Loop) {
	own, latch := slices.Clone(cfg.Phis(header)), inner.Latches[0]
	moved := map[ir.Value]ir.Value{}
	for _, phi := range cfg.Phis(inner.Header) {
		start, merged := cfg.Incoming(phi, header), &ir.Instr{Op: ir.Phi, Typ: phi.Typ, Targets: append(slices.Clone(own[0].Targets), latch)}
		for _, pred := range own[0].Targets {
			v := start
			if from := instr(start, ir.Phi); from != nil && from.Block == header {
				v = cfg.Incoming(from, pred)
			}
			merged.Args = append(merged.Args, v)
		}
		merged.Args = append(merged.Args, cfg.Incoming(phi, latch))
		moved[phi] = e.ahead(own[0]).add(merged)
	}
	for _, phi := range own {
		phi.Args, phi.Targets = append(phi.Args, phi), append(phi.Targets, latch)
	}
	promote.Replace(e.f, moved)
	redirect(latch, inner.Header, header)
}
