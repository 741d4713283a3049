package scev

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// ways describes, for each input of a PHI where paths meet, when control arrives by it from the
// block's immediate dominator.
func (e *Evolution) ways(phi *ir.Instr) []Test {
	top := e.Func.Idom(phi.Block)
	for level := e.Func.Loops.Of(phi.Block); !e.Func.Loops.Of(top).Contains(level); {
		top = e.Func.Idom(top)
	}
	w := pathWalker{e: e, top: top, fuel: maxPathBlocks}
	ways := make([]Test, len(phi.Targets))
	for i, pred := range phi.Targets {
		ways[i] = w.edge(pred, phi.Block)
		if e.Func.Loops.Of(top) != e.Func.Loops.Of(phi.Block) {
			ways[i] = unknown()
		}
	}
	return ways
}

// maxPathBlocks bounds the blocks that are visited for one PHI.
const maxPathBlocks = 64

type pathWalker struct {
	e    *Evolution
	top  *ir.Block
	fuel int
}

func (w *pathWalker) edge(from, to *ir.Block) Test {
	f := w.e.Func
	// A loop with one way out is left by it whenever it is entered. Of others, the last iteration tells.
	if l := f.Loops.Of(from); !f.Loops.Holds(l, to) && len(f.Exits(l)) == 1 && f.Preheader(l) != nil {
		return w.block(f.Preheader(l))
	}
	if len(f.Succs(from)) == 1 {
		return w.block(from)
	}
	return both(w.block(from), w.e.edge(from, []*ir.Block{to}))
}

func (w *pathWalker) block(b *ir.Block) Test {
	f := w.e.Func
	if b == w.top {
		return always()
	}
	if w.fuel--; w.fuel < 0 || !w.e.blocks[b] {
		return unknown()
	}
	if f.Loops.Headed(b) != nil {
		return w.block(f.Preds(b)[0])
	}
	if above := f.Idom(b); f.Follows(b, above) {
		return w.block(above)
	}
	reached := Test{Cond: truth(false)}
	for _, pred := range f.Preds(b) {
		reached = either(reached, w.edge(pred, b))
	}
	return reached
}

func (e *Evolution) describeJoin(phi *ir.Instr) (Expr, bool) {
	if v := e.soleInput(phi); v != nil {
		x := e.Of(v)
		return x, x.Static()
	}
	if slices.ContainsFunc(phi.Args, func(v ir.Value) bool { return !e.Of(v).Static() }) {
		return Expr{}, false
	}
	last := len(phi.Args) - 1
	x := e.Of(phi.Args[last])
	var ways []Test
	for i, v := range slices.Backward(phi.Args[:last]) {
		if y := e.Of(v); y.Equal(x.Poly) && y.Static() {
			x = x.alike(y)
		} else {
			if ways == nil {
				ways = e.ways(phi)
			}
			x = e.selection(ways[i], y, x)
		}
	}
	return x, x.Static()
}

// alike describes a value that is x or y, which have the same polynomial.
func (x Expr) alike(y Expr) Expr {
	x.Premises, x.signed, x.unsigned = x.with(y.Premises), x.signed && y.signed, x.unsigned && y.unsigned
	return x
}

func (e *Evolution) testPhi(phi *ir.Instr) Test {
	if e.Func.Loops.Headed(phi.Block) != nil {
		return unknown()
	}
	last := len(phi.Args) - 1
	t := e.Test(phi.Args[last])
	for i, way := range slices.Backward(e.ways(phi)[:last]) {
		t = choose(way, e.Test(phi.Args[i]), t)
	}
	return t
}

// soleInput returns the value of a PHI whose other one comes from an avoided block, or nil. Such is the buffer
// of a vector after a push, which might have had to grow it.
func (e *Evolution) soleInput(phi *ir.Instr) ir.Value {
	if len(phi.Args) != 2 || e.Avoided[phi.Targets[0]] == e.Avoided[phi.Targets[1]] {
		return nil
	} else if e.Avoided[phi.Targets[0]] {
		return phi.Args[1]
	}
	return phi.Args[0]
}
