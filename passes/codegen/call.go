package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/nest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// A call is the code, not yet part of the caller, that tests the size and calls the new function.
type call struct {
	region scop.Region
	// slots go into the caller's entry block. The blocks follow the region's entry, and end with
	// done, from where control goes to the exit, and with original, which runs the region.
	slots          []*ir.Instr
	blocks         []*ir.Block
	done, original *ir.Block
	// results holds what the new code gives for each value and exit PHI that is used afterwards.
	results map[*ir.Instr]ir.Value
	scoped  []*scopedSlot
	// unpaired are the divisions and roots of the original that must stay scalar.
	unpaired []*ir.Instr
	// leaving is what runs on each way to the exit, whichever version has run; it may be nil.
	leaving func(*emit.Builder)
}

// call builds the call. Without an entry point it only probes the original.
func (r *region) call(b *emit.Builder, entry *entryPoint) (*call, error) {
	c := &call{region: r.s.Detection.Region, results: map[*ir.Instr]ir.Value{}, original: b.NewBlock("original")}
	defer func() { c.slots, c.blocks = b.Func.Blocks[0].Instrs, b.Func.Blocks[1:] }()
	b.Fail, c.unpaired = c.original, r.touchyCopies()
	if r.probe != nil {
		r.probe.enter(b)
		r.noteSizes(b)
		c.leaving = r.probe.leave
	}
	if entry == nil {
		b.Jump(c.original)
		b.Enter(c.original)
		return c, nil
	}
	c.scoped = r.scoped
	isSmall, err := r.chooseBySize(b, c, entry.fn.Name)
	if err != nil {
		return nil, err
	}
	args := slices.Clone(entry.arguments)
	slots := map[*ir.Instr]ir.Value{}
	for _, array := range entry.results {
		slots[array.Value] = b.Slot(array.Elem)
		args = append(args, slots[array.Value])
	}
	attempt := func() ir.Value {
		r.probe.blame(b, "the processor has the instructions of the new code")
		ran := b.Choose(isSmall, func() ir.Value { return callNew(b, r.small.fn, r.small.arguments) }, func() ir.Value { return callNew(b, entry.fn, args) })
		if r.probe != nil {
			r.probe.outcome(b, ran)
		}
		return ran
	}
	if r.selfCheck {
		j, err := r.newJournal(b)
		if err != nil {
			return nil, err
		}
		withSlots(b, r.scoped, func() ir.Value { return r.checked(j, slots, attempt) })
	} else {
		withSlots(b, r.scoped, attempt)
	}
	for _, array := range entry.results {
		c.results[array.Value] = b.Load(array.Elem, slots[array.Value], 0)
	}
	c.done = b.Block
	b.Enter(c.original)
	if r.settings.Instrument {
		optimized, original := r.counters(entry.fn.Name)
		b.FetchAdd(original, ir.IntConst(ir.IntType(64), 1))
		b.Block = c.done
		b.FetchAdd(optimized, ir.IntConst(ir.IntType(64), 1))
	}
	b.Block = c.done
	b.Jump(c.region.Exit)
	return c, c.completeExit()
}

func callNew(b *emit.Builder, fn *ir.Func, args []ir.Value) ir.Value {
	ran := b.Call(fn, args...)
	ran.Call.Attrs = append(ran.Call.Attrs, inliningBonus(b.Func, len(args)))
	return ran
}

// startCall returns a builder for blocks and slots that will go into the caller.
func (r *region) startCall(prefix string) *emit.Builder {
	b := emit.New(r.module, r.patch, &ir.Func{Blocks: []*ir.Block{{}}}, nil, prefix)
	if subprogram := subprogramOf(r.caller); subprogram != "" {
		b.Location = r.patch.Node(fmt.Sprintf("!DILocation(line: %d, scope: %s)", r.s.Location.Line, subprogram))
	}
	b.Enter(b.NewBlock("guard"))
	return b
}

func (r *region) callerFrame(b *emit.Builder) *frame {
	return newFrame(b, r.a, r.s, func(v ir.Value) ir.Value { return v }, nil)
}

// chooseBySize goes to the original at sizes that are too small, or at which that has won a trial. It returns
// whether the sizes are those of the small model.
func (r *region) chooseBySize(b *emit.Builder, c *call, stem string) (isSmall ir.Value, err error) {
	f := r.callerFrame(b)
	var t *trial
	var tests, extents, small []*isl.Expr
	if r.hasTrial() {
		if t, err = r.newTrial(b, stem); err != nil {
			return nil, err
		}
		for _, extent := range r.s.Trial.Extents {
			extents = append(extents, nest.Formula(r.a, extent, f.anything()))
		}
	}
	if r.s.Worthwhile != nil {
		// Most small sizes fail the first test, and then need none of the others.
		if tests = []*isl.Expr{nest.Formula(r.a, r.s.Worthwhile, f.anything())}; tests[0].Op == isl.OpAnd {
			tests = tests[0].Args
		}
	}
	if r.small != nil {
		small = append(small, nest.Formula(r.a, r.s.Small.Worthwhile, f.anything()))
	}
	if needed := slices.Concat(tests, extents, small); needed != nil {
		f.compute(invariantsFor(r.s, slices.DeleteFunc(slices.Clone(r.s.Params), func(p *scop.Param) bool { return !nest.Mentions(p.Name, needed...) })))
	}
	if isSmall = emit.Truth(false); small != nil {
		isSmall = b.Holds(small[0], f.names)
	}
	for _, test := range tests {
		// Only at small sizes does it matter how the caller was compiled.
		b.RequireRarely(b.Or(isSmall, b.Holds(test, f.names)))
	}
	if t != nil {
		var values []emit.Int
		for _, extent := range extents {
			values = append(values, b.Eval(extent, f.names))
		}
		t.begin(b, values, r.s.Trial.Gain)
		c.leaving = t.end
	}
	return isSmall, nil
}

// completeExit makes sure that each PHI of the exit block has a value after the new code.
func (c *call) completeExit() error {
	for _, phi := range c.region.Exit.Instrs {
		if phi.Op == ir.Phi && c.results[phi] == nil {
			return fmt.Errorf("the model gives no value for %s after the region", phi.Ref())
		}
	}
	return nil
}

// inliningBonus returns the attribute by which LLVM's inliner overlooks the code of a call. A caller that is no longer
// inlined loses the constants of its own callers, which can cost the original more than the new code gains.
func inliningBonus(call *ir.Func, arguments int) string {
	const perInstruction, perCall, inlinedSupport = 5, 25, 100
	cost := perCall + perInstruction*arguments
	for in := range call.Instrs {
		if cost += perInstruction; in.Call != nil {
			cost += perCall + inlinedSupport
		}
	}
	return fmt.Sprintf(`"call-threshold-bonus"="%d"`, cost)
}
