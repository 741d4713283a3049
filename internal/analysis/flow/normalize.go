package flow

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

// Normalize promotes stack slots, removes PHIs of one value, and gives each loop one block that
// enters it, one latch, and a block on each normal edge that leaves it. Every value must have a name.
func Normalize(m *ir.Module, f *ir.Func) {
	promote.Slots(f)
	for removeTrivialPhis(f) {
	}
	fn := New(m, f)
	e := newEditor(f)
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

// An editor adds blocks to a function.
type editor struct {
	f     *ir.Func
	taken map[string]bool
	count int
	// before lists the new blocks by the block that they lead to.
	before map[*ir.Block][]*ir.Block
}

func newEditor(f *ir.Func) *editor {
	e := &editor{f: f, taken: map[string]bool{}, before: map[*ir.Block][]*ir.Block{}}
	for _, p := range f.Params {
		e.taken[p.Name] = true
	}
	for in := range f.Instrs {
		e.taken[in.Name], e.taken[in.Block.Name] = true, true
	}
	return e
}

func (e *editor) name(stem string) string {
	for {
		e.count++
		if name := stem + "." + strconv.Itoa(e.count); !e.taken[name] {
			return name
		}
	}
}

func (e *editor) flush() {
	var blocks []*ir.Block
	for _, b := range e.f.Blocks {
		blocks = append(append(blocks, e.before[b]...), b)
	}
	e.f.Blocks = blocks
	clear(e.before)
}

// funnel leads the edges from preds to target through one new block. It returns nil if an edge cannot be split.
func (e *editor) funnel(preds []*ir.Block, target *ir.Block, stem string) *ir.Block {
	for _, p := range preds {
		if t := p.Terminator(); t.Opaque != nil || t.Op == ir.Invoke && t.Targets[1] == target {
			return nil
		}
	}
	via := &ir.Block{Name: e.name(stem)}
	for _, phi := range cfg.Phis(target) {
		e.splitPhi(phi, preds, via)
	}
	jump := via.Append(&ir.Instr{Op: ir.Br, Typ: ir.VoidType(), Targets: []*ir.Block{target}})
	for _, p := range preds {
		t := p.Terminator()
		for i, s := range t.Targets {
			if s == target {
				t.Targets[i] = via
			}
		}
		if place := t.Metadata("dbg"); place != "" {
			jump.Meta = []ir.Attachment{{Kind: "dbg", Node: place}}
		}
	}
	e.before[target] = append(e.before[target], via)
	return via
}

// splitPhi moves the values that phi takes from preds into via.
func (e *editor) splitPhi(phi *ir.Instr, preds []*ir.Block, via *ir.Block) {
	moved := &ir.Instr{Op: ir.Phi, Typ: phi.Typ}
	args, targets := phi.Args, phi.Targets
	phi.Args, phi.Targets = nil, nil
	for i, p := range targets {
		to := phi
		if slices.Contains(preds, p) {
			to = moved
		}
		to.Args, to.Targets = append(to.Args, args[i]), append(to.Targets, p)
	}
	v := onlyValue(moved, nil)
	if v == nil {
		moved.Name = e.name("merged")
		v = via.Append(moved)
	}
	phi.Args, phi.Targets = append(phi.Args, v), append(phi.Targets, via)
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
