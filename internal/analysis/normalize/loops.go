package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// shapeLoops gives each loop one block that enters it, one latch, and a block on each normal edge that leaves it.
func (e *editor) shapeLoops() {
	f, fn := e.f, flow.New(e.m, e.f)
	for _, b := range fn.Blocks {
		for _, s := range fn.Succs(b) {
			justLeaves := len(fn.Preds(s)) == 1 && len(s.Instrs) == 1 && len(s.Succs()) == 1
			if !fn.Loops.Holds(fn.Loops.Of(b), s) && !justLeaves {
				e.funnel([]*ir.Block{b}, s, "leave")
			}
		}
	}
	e.flush()
	g := cfg.New(f)
	loops := g.Loops()
	for _, l := range loops.All {
		entering := slices.DeleteFunc(slices.Clone(g.Preds(l.Header)), func(b *ir.Block) bool { return loops.Holds(l, b) })
		if len(entering) > 1 || len(entering[0].Succs()) > 1 {
			e.funnel(entering, l.Header, "enter")
		}
		latch := l.Latches[0]
		staysIn := func(s *ir.Block) bool { return s != l.Header && loops.Holds(l, s) }
		if len(l.Latches) > 1 || slices.ContainsFunc(latch.Succs(), staysIn) {
			e.mergeLatches(l)
		}
	}
	e.flush()
}

func removeTrivialPhis(f *ir.Func) bool {
	same := map[ir.Value]ir.Value{}
	for _, b := range cfg.ReversePostOrder(f.Blocks[0], (*ir.Block).Succs) {
		for _, phi := range cfg.Phis(b) {
			if v := onlyValue(phi, same); v != nil {
				same[phi] = v
			}
		}
	}
	promote.Replace(f, same)
	return len(same) > 0
}

func onlyValue(phi *ir.Instr, same map[ir.Value]ir.Value) ir.Value {
	var only ir.Value
	for _, v := range phi.Args {
		for same[v] != nil {
			v = same[v]
		}
		if v == phi {
			continue
		}
		if only != nil && !ir.SameValue(only, v) {
			return nil
		}
		only = v
	}
	return only
}

func (e *editor) mergeLatches(l *cfg.Loop) {
	latch := e.funnel(l.Latches, l.Header, "again")
	if latch == nil {
		return
	}
	for _, old := range l.Latches {
		t, jump := old.Terminator(), latch.Terminator()
		if id := t.Metadata("llvm.loop"); id != "" && jump.Metadata("llvm.loop") == "" {
			jump.Meta = append(jump.Meta, ir.Attachment{Kind: "llvm.loop", Node: id})
		}
		t.Meta = slices.DeleteFunc(t.Meta, func(m ir.Attachment) bool { return m.Kind == "llvm.loop" })
	}
}
