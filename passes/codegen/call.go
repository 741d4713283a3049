package codegen

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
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
}

// call builds the call; prefix keeps its names apart from the caller's.
func (r *region) call(entry entryPoint, prefix string) (*call, error) {
	c := &call{region: r.s.Detection.Region, results: map[*ir.Instr]ir.Value{}, scoped: r.scoped}
	scratch := &ir.Func{Blocks: []*ir.Block{{}}}
	b := emit.New(r.module, r.patch, scratch, nil, prefix)
	if subprogram := subprogramOf(r.caller); subprogram != "" {
		b.Location = r.patch.Node(fmt.Sprintf("!DILocation(line: %d, scope: %s)", r.s.Location.Line, subprogram))
	}
	b.Enter(b.NewBlock("guard"))
	c.original = b.NewBlock("original")
	b.Fail = c.original
	if r.s.Worthwhile != nil {
		f := newFrame(b, r.a, r.s, func(v ir.Value) ir.Value { return v }, nil)
		test := nest.Formula(r.a, r.s.Worthwhile, f.anything())
		f.compute(invariantsFor(r.s, test))
		// Most small sizes fail the first test, and then need none of the others.
		tests := []*isl.Expr{test}
		if test.Op == isl.OpAnd {
			tests = test.Args
		}
		for _, test := range tests {
			// Only at small sizes does it matter how the caller was compiled.
			b.RequireRarely(b.Holds(test, f.names))
		}
	}
	args := slices.Clone(entry.arguments)
	slots := map[*ir.Instr]ir.Value{}
	for _, array := range entry.results {
		slots[array.Value] = b.Slot(array.Elem)
		args = append(args, slots[array.Value])
	}
	attempt := func() ir.Value { return b.Call(entry.fn, args...) }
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
	c.slots, c.blocks = scratch.Blocks[0].Instrs, scratch.Blocks[1:]
	return c, c.completeExit()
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
