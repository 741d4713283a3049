package codegen

import (
	_ "embed"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/passes/codegen/internal/emit"
)

// The cost model can be wrong, but both versions of a nest give the same bits. So a nest that is called often
// runs its original a few times under the clock, and from then on the faster version:
//
//	calls      1 … 48 | 49 … 64    | 65 … 68, or up to 92 if they are short | the rest
//	runs       new    | new, timed | four of each in turn, timed            | the winner
//
// Sizes within a factor of two share a verdict.

//go:embed trial.ll
var trialSource string

const (
	// classBits is the logarithm of the classes of sizes that a nest can have verdicts for.
	classBits = 6
	// A trial waits for so many calls for each time that the new code is expected to be as fast. If that
	// is right, one call of the original adds a sixteenth at most.
	callsPerGain        = 16
	leastWait, mostWait = 32, 320
)

// hasTrial reports whether the nest gets one. Counts and checks are about the guard, and get none.
func (r *region) hasTrial() bool {
	s := r.settings
	return r.s.Trial != nil && !s.NoTrials && !s.Instrument && !s.SelfCheck && s.ProfileDir == "" &&
		r.planned.CanTime(r.s) && r.module.Layout.PointerBits() == 64
}

// A trial is the code of one in the caller.
type trial struct {
	functions    support
	table, clock ir.Value
	elem         *ir.Type
}

// newTrial stops the clock, which must come ahead of any way to the original.
func (r *region) newTrial(b *emit.Builder, stem string) (*trial, error) {
	i32, i64 := ir.IntType(32), ir.IntType(64)
	t := &trial{elem: ir.StructType(i32, i32, i64, i64, i64)}
	clock := ir.StructType(i64, i64, r.module.PointerTo(t.elem), i32)
	t.table, t.clock = addGlobal(b, suffixed(stem, ".trials"), "internal", ir.ArrayType(1<<classBits, t.elem)), b.Slot(clock)
	b.Store(word(0), t.clock, 0)
	var err error
	t.functions, err = addSupport(b, r.platform, trialSource, "TRIAL", t.elem.Text, "CLOCK", clock.Text)
	return t, err
}

// begin goes on only if the new code is to run.
func (t *trial) begin(b *emit.Builder, extents []emit.Int, gain float64) {
	const golden = -0x61c8864680b583eb
	i64 := ir.IntType(64)
	class, work := word(1), word(1)
	for _, extent := range extents {
		n := b.Value(b.Wrap(extent))
		class = b.Binary(ir.Add, b.Binary(ir.Mul, class, word(67)), b.Intrinsic("llvm.ctlz.i64", i64, n, emit.Truth(false)))
		work = b.Binary(ir.Mul, work, n)
	}
	index := b.Word(b.Binary(ir.LShr, b.Binary(ir.Mul, class, word(golden)), word(64-classBits)), true)
	entry := b.Advance(t.table, b.WrappingProduct(index, emit.Number(b.Module.Layout.SizeOf(t.elem))))
	wait := ir.IntConst(ir.IntType(32), int64(min(max(callsPerGain*gain, leastWait), mostWait)))
	b.Require(b.Call(t.functions["begin"], b.Retype(entry, t.elem), b.Resize(class, ir.IntType(32)), work, wait, t.clock))
}

func (t *trial) end(b *emit.Builder) { b.Call(t.functions["end"], t.clock) }
