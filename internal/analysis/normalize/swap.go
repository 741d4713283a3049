package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/promote"
	"github.com/polly-go/polly-go/ir"
)

const (
	// maxBuffers is the most arrays that take turns, as the three time levels of a wave equation do.
	maxBuffers = 3
	// maxSwapBody bounds the instructions that are copied for each of them.
	maxSwapBody = 600
)

// A swap is a loop that passes its pointers round in each iteration, as in
//
//	for (t = 0; t < steps; t++) { step(from, to); swap(from, to); }
type swap struct {
	*flow.Func
	loop *cfg.Loop
	// next gives for each PHI that goes round the one whose value it takes; all are back after period turns.
	next   map[*ir.Instr]*ir.Instr
	period int
	// body is the blocks between the header's test, or else its PHIs, and the latch.
	body []*ir.Block
}

// unswap gives one such loop a copy of its body for each turn, in which the pointers are fixed.
// It reports whether there was one.
func (e *editor) unswap() bool {
	if !slices.ContainsFunc(e.f.Blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(cfg.Phis(b), func(phi *ir.Instr) bool { return phi.Typ.Kind == ir.Pointer && takesNeighbour(phi) })
	}) {
		return false
	}
	fn := flow.New(e.m, e.f)
	for _, l := range fn.Loops.All {
		if s := (swap{Func: fn, loop: l}); len(l.Children) > 0 && fn.Preheader(l) != nil && s.findTurns() && s.findBody() {
			s.apply(e)
			return true
		}
	}
	return false
}

func takesNeighbour(phi *ir.Instr) bool {
	return slices.ContainsFunc(phi.Args, func(v ir.Value) bool {
		other, ok := v.(*ir.Instr)
		return ok && other != phi && other.Op == ir.Phi && other.Block == phi.Block
	})
}

func (s *swap) findTurns() bool {
	phis := cfg.Phis(s.loop.Header)
	s.next = map[*ir.Instr]*ir.Instr{}
	after := func(phi *ir.Instr) *ir.Instr {
		if in, _ := cfg.Incoming(phi, s.loop.Latches[0]).(*ir.Instr); slices.Contains(phis, in) {
			return in
		}
		return nil
	}
	for _, phi := range phis {
		at, turns := after(phi), 1
		for at != nil && at != phi && turns < maxBuffers {
			at, turns = after(at), turns+1
		}
		if at == phi && turns > 1 && (s.period == 0 || s.period == turns) {
			s.next[phi], s.period = after(phi), turns
		}
	}
	return s.period > 0
}

// testsFirst reports whether the header ends in the loop's exit test, and stays out of the body.
func (s *swap) testsFirst() bool {
	return slices.ContainsFunc(s.Succs(s.loop.Header), func(b *ir.Block) bool { return !s.Loops.Holds(s.loop, b) })
}

// findBody reports whether the body uses the pointers, could be modelled, and is safe to copy.
func (s *swap) findBody() bool {
	header, latch, start := s.loop.Header, s.loop.Latches[0], s.loop.Header
	if s.testsFirst() {
		if start = s.loop.Blocks[1]; header.Terminator().Op != ir.Br {
			return false
		}
	}
	s.body = slices.DeleteFunc(slices.Clone(s.Blocks), func(b *ir.Block) bool {
		return !s.Loops.Holds(s.loop, b) || !s.Dominates(start, b) || s.Dominates(latch, b)
	})
	outside := func(b *ir.Block) bool { return !slices.Contains(s.body, b) }
	if slices.ContainsFunc(s.body, func(b *ir.Block) bool { return b != start && slices.ContainsFunc(s.Preds(b), outside) }) {
		return false
	}
	copied, size, needed := s.copiedInstrs(), 0, false
	for in := range s.IR.Instrs {
		if kind := effect.Of(s.Module, in); copied[in] {
			if size++; in.Opaque != nil || kind == effect.Convergent || !kind.Movable() && kind != effect.Marker {
				return false
			}
		}
		i := 0
		for operand := range in.Operands {
			def, _ := (*operand).(*ir.Instr)
			needed = needed || copied[in] && s.next[def] != nil && def.Typ.Kind == ir.Pointer
			if copied[def] && !copied[in] && s.Loops.Holds(s.loop, in.Block) && (in.Op != ir.Phi || outside(in.Targets[i])) {
				return false
			}
			i++
		}
	}
	return needed && size <= maxSwapBody
}

func (s *swap) copiedInstrs() map[*ir.Instr]bool {
	copied := map[*ir.Instr]bool{}
	for _, b := range s.body {
		for _, in := range b.Instrs {
			copied[in] = b != s.loop.Header || in.Op != ir.Phi && !s.counts(in)
		}
	}
	return copied
}

// counts reports whether in steps a counter in the header, as in Rust's loops. All turns share it.
func (s *swap) counts(in *ir.Instr) bool {
	if in.Op != ir.Add && in.Op != ir.Sub && in.Op != ir.GetElementPtr || len(in.Args) != 2 {
		return false
	}
	phi := instr(in.Args[0], ir.Phi)
	_, constant := ir.IntValue(in.Args[1])
	return constant && phi != nil && phi.Block == s.loop.Header && s.next[phi] == nil
}

func (s *swap) apply(e *editor) {
	header, latch, i64 := s.loop.Header, s.loop.Latches[0], ir.IntType(64)
	enter, copied := s.Preheader(s.loop), s.copiedInstrs()
	e.spillLiveOuts(s.Func, s.loop, func(def *ir.Instr) bool { return copied[def] })
	// choice ends up between the header and the first block of the body.
	var choice *ir.Block
	if s.testsFirst() {
		choice = e.funnel([]*ir.Block{header}, s.body[0], "turn")
		choice.Instrs = choice.Instrs[:len(choice.Instrs)-1]
	} else {
		copied = s.copiedInstrs()
		own := slices.DeleteFunc(slices.Clone(header.Instrs), func(in *ir.Instr) bool { return !copied[in] })
		header.Instrs = append(slices.DeleteFunc(header.Instrs, func(in *ir.Instr) bool { return copied[in] }), own...)
		choice, s.body[0] = header, e.splitBefore(own[0])
	}
	count := &ir.Instr{Op: ir.Phi, Name: e.name("turns"), Typ: i64, Block: header, Targets: []*ir.Block{enter, latch}}
	more := &ir.Instr{Op: ir.Add, Name: e.name("turns"), Typ: i64, Block: latch, Flags: ir.Attrs{"nuw", "nsw"}, Args: []ir.Value{count, ir.IntConst(i64, 1)}}
	count.Args = []ir.Value{ir.IntConst(i64, 0), more}
	header.Instrs = slices.Insert(header.Instrs, 0, count)
	latch.Instrs = slices.Insert(latch.Instrs, len(latch.Instrs)-1, more)
	turn := choice.Append(&ir.Instr{Op: ir.URem, Name: e.name("turn"), Typ: i64, Args: []ir.Value{count, ir.IntConst(i64, int64(s.period))}})
	dispatch := choice.Append(&ir.Instr{Op: ir.Switch, Typ: ir.VoidType(), Args: []ir.Value{turn}, Targets: s.body[:1:1]})
	for n := 1; n < s.period; n++ {
		dispatch.Args = append(dispatch.Args, ir.IntConst(i64, int64(n)))
		dispatch.Targets = append(dispatch.Targets, e.copyBlocks(s.body, s.valuesIn(n, enter), latch)[s.body[0]])
	}
	first := s.valuesIn(0, enter)
	for _, b := range s.body {
		for _, in := range b.Instrs {
			substitute(in, first)
		}
	}
	e.flush()
	promote.Slots(e.f)
}

// valuesIn returns what the PHIs are in turn n.
func (s *swap) valuesIn(n int, enter *ir.Block) map[ir.Value]ir.Value {
	values := map[ir.Value]ir.Value{}
	for phi := range s.next {
		source := phi
		for range n {
			source = s.next[source]
		}
		values[phi] = cfg.Incoming(source, enter)
	}
	return values
}
