package codegen

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/platform"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// The reasons for which codegen leaves a nest as it was.
const (
	boundsTooLarge remark.Reason = "bounds-too-large"
	unsafePlace    remark.Reason = "unsafe-place"
	noHeap         remark.Reason = "no-heap"
	stackGrowth    remark.Reason = "stack-growth"
)

// A refusal is a normal outcome: the nest stays as it was, and a remark says why.
type refusal struct {
	reason        remark.Reason
	message, help string
}

func (r *refusal) Error() string { return r.message }

const moveOut = "move the loops into an ordinary function that is not inlined"

// checkPlace refuses a region that cannot be replaced by a call.
func checkPlace(p platform.Platform, f *ir.Func, s *scop.Scop) error {
	switch {
	case p.Obstacle != "":
		return &refusal{unsafePlace, p.Obstacle, moveOut}
	case inFunclet(f, s.Detection.Region.Entry):
		return &refusal{unsafePlace, "the loops are in an exception handler of Windows", moveOut}
	case roundsOnSpill(p) && slices.ContainsFunc(s.Stmts, hasFloats):
		return &refusal{unsafePlace, "x87 arithmetic rounds wherever a register is spilled, so other code gives other bits", "-msse2"}
	}
	return nil
}

// inFunclet reports whether only a funclet leads to block. A call there needs an operand bundle that names it.
func inFunclet(f *ir.Func, block *ir.Block) bool {
	isPad := func(in *ir.Instr) bool { return in.Op == "catchpad" || in.Op == "cleanuppad" }
	return !slices.Contains(cfg.ReversePostOrder(f.Blocks[0], func(b *ir.Block) []*ir.Block {
		return slices.DeleteFunc(slices.Clone(b.Succs()), func(next *ir.Block) bool { return slices.ContainsFunc(next.Instrs, isPad) })
	}), block)
}

func roundsOnSpill(p platform.Platform) bool {
	return p.Arch == platform.X86 && !platform.ProcessorOf(p.Inherited).Has("sse2")
}

func hasFloats(st *scop.Stmt) bool {
	for in := range st.Body.Instrs {
		if mayRaise(in) {
			return true
		}
	}
	return false
}

// confinedStackBytes is what new arrays may take from the stack where there is no C library: a kernel's is small.
const confinedStackBytes = 1 << 10

// checkStorage refuses a model that needs more memory than the platform gives.
func (l *lowering) checkStorage() error {
	if l.platform.Hosted() {
		return nil
	}
	needsHeap := slices.ContainsFunc(l.s.Checks, func(c scop.Check) bool { return c.Cond.Op == scop.OpApart })
	stack := int64(0)
	for array, p := range l.arrays {
		if bytes, _ := p.bytes.Constant(); array.Class == scop.Stack {
			stack += bytes
		}
		needsHeap = needsHeap || array.Class == scop.Heap
	}
	if needsHeap || stack > confinedStackBytes {
		return &refusal{noHeap, "the new loops need memory of their own, but " + l.platform.Confinement, ""}
	}
	return nil
}
