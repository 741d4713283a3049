package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// Statements have no lifetime markers, so the call stands in for those of its region:
//
//	for (t…) { start(tmp); …; end(tmp); }    ==>    start(tmp); ran = call(…); end(tmp);
//
// The slots of one region are then all alive at once, which can make the caller's frame grow.

// maxFrameGrowth bounds that growth, in bytes.
const maxFrameGrowth = 32 << 10

// A liveness is the set of states that a stack slot may be in.
type liveness uint8

const (
	dead liveness = 1 << iota
	alive
)

// A scopedSlot is a stack slot that has a lifetime marker in a region.
type scopedSlot struct {
	slot  ir.Value
	bytes int64
	// start and end are markers of the slot from anywhere in the function, or nil.
	start, end *ir.Instr
	// entering is the state at the top of each block.
	entering map[*ir.Block]liveness
	// before and after are the states around the region.
	before, after liveness
}

func markedSlot(in *ir.Instr) ir.Value {
	if !effect.IsLifetime(in) {
		return nil
	}
	return alias.Object(in.Args[len(in.Args)-1])
}

func isStart(marker *ir.Instr) bool { return effect.Intrinsic(marker) == "lifetime.start" }

// scopedSlots returns those of a region of f, or an error if they would take too much more stack.
func scopedSlots(layout *ir.Layout, f *ir.Func, region scop.Region) ([]*scopedSlot, error) {
	var slots []*scopedSlot
	var markers []*ir.Instr
	for _, block := range region.Blocks {
		for _, in := range block.Instrs {
			slot := markedSlot(in)
			if slot == nil {
				continue
			}
			if markers = append(markers, in); !slices.ContainsFunc(slots, func(s *scopedSlot) bool { return s.slot == slot }) {
				slots = append(slots, newScopedSlot(layout, f, region, slot))
			}
		}
	}
	total := func(counts func(*scopedSlot) bool) (bytes int64) {
		for _, s := range slots {
			if counts(s) {
				bytes += s.bytes
			}
		}
		return bytes
	}
	shared := total(func(s *scopedSlot) bool { return s.before == alive })
	for _, marker := range markers {
		shared = max(shared, total(func(s *scopedSlot) bool { return s.isBracketed() && s.past(marker)&alive != 0 }))
	}
	if growth := total(func(*scopedSlot) bool { return true }) - shared; growth > maxFrameGrowth {
		return nil, &refusal{
			stackGrowth, fmt.Sprintf("local arrays that share stack space would need %d bytes more", growth),
			"allocate them on the heap, or give each scope a function of its own",
		}
	}
	return slots, nil
}

func newScopedSlot(layout *ir.Layout, f *ir.Func, region scop.Region, slot ir.Value) *scopedSlot {
	s := &scopedSlot{slot: slot, entering: map[*ir.Block]liveness{f.Blocks[0]: dead}}
	for in := range f.Instrs {
		switch {
		case markedSlot(in) != slot:
		case isStart(in):
			s.start = in
		default:
			s.end = in
		}
	}
	for work := f.Blocks[:1:1]; len(work) > 0; work = work[1:] {
		state := s.past(work[0].Terminator())
		for _, next := range work[0].Succs() {
			if s.entering[next]|state != s.entering[next] {
				s.entering[next], work = s.entering[next]|state, append(work, next)
			}
		}
	}
	s.after = s.entering[region.Exit]
	if in, ok := slot.(*ir.Instr); ok && in.Op == ir.Alloca && s.start != nil {
		s.bytes, s.before = layout.SizeOf(in.Elem), s.past(region.Entry.Terminator())
	}
	return s
}

// past returns the state just after an instruction.
func (s *scopedSlot) past(at *ir.Instr) liveness {
	for _, in := range slices.Backward(at.Block.Instrs[:slices.Index(at.Block.Instrs, at)+1]) {
		switch {
		case markedSlot(in) != s.slot:
		case isStart(in):
			return alive
		default:
			return dead
		}
	}
	return s.entering[at.Block]
}

// isBracketed reports whether markers around the call can do. Otherwise the slot loses all of its own.
func (s *scopedSlot) isBracketed() bool { return s.before == dead || s.before == alive }

func (s *scopedSlot) mark(b *emit.Builder, like *ir.Instr) {
	marker := like.Clone()
	marker.Meta, marker.Args[len(marker.Args)-1] = nil, b.Retype(s.slot, ir.IntType(8))
	b.Add(marker)
}

// withSlots goes on if attempt, which may use the slots, gives true.
func withSlots(b *emit.Builder, slots []*scopedSlot, attempt func() ir.Value) {
	end := func(before liveness) {
		for _, s := range slots {
			if s.before == before && s.after == dead && s.end != nil {
				s.mark(b, s.end)
			}
		}
	}
	for _, s := range slots {
		if s.before == dead {
			s.mark(b, s.start)
		}
	}
	ran := attempt()
	end(dead)
	b.Require(ran)
	end(alive)
}

// dropLifetimes makes the slots that no markers can bracket live throughout f.
func dropLifetimes(f *ir.Func, slots []*scopedSlot) {
	for _, s := range slots {
		if s.isBracketed() {
			continue
		}
		for _, block := range f.Blocks {
			block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool { return markedSlot(in) == s.slot })
		}
	}
}
