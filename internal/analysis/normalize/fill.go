package normalize

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/ir"
)

// clearWholeArrays makes a memset of the one long loop in which flang zeroes a matrix, inside another loop. A model
// finds the rows in a memset, but not in that loop.
func (e *editor) clearWholeArrays() bool {
	if e.m.Layout.PointerBits() != 64 {
		return false
	}
	var fn *flow.Func
	for store := range e.f.Instrs {
		if store.Op != ir.Store || len(store.Flags) > 0 || !slices.Contains([]string{"0", "0.000000e+00", "0.0"}, store.Args[0].Ref()) {
			continue
		}
		index, base := e.steppedThrough(store)
		if index == nil {
			continue
		}
		if fn == nil {
			fn = flow.New(e.m, e.f)
		}
		l := fn.Loops.Of(store.Block)
		if l == nil || l.Parent == nil || index.Block != l.Header || definedIn(fn, l, base) || !onlyStores(fn, l, store) || !countsFrom(fn, l, index, 1) {
			continue
		}
		if count := elementsOf(fn, l); count != nil {
			c, bytes := e.ahead(fn.Preheader(l).Terminator()), word(e.m.Layout.SizeOf(store.Args[0].Type()))
			c.place = placeOf(store)
			c.intrinsic("llvm.memset.p0.i64", ir.VoidType(), base, ir.IntConst(ir.IntType(8), 0), c.exact(ir.Mul, count, bytes), ir.IntConst(ir.IntType(1), 0))
			jumpOnly(l.Header, l.Header.Terminator().Targets[1])
			return true
		}
	}
	return false
}

// steppedThrough returns the PHI i and the base of a store to element i - 1, or nil.
func (e *editor) steppedThrough(store *ir.Instr) (index *ir.Instr, base ir.Value) {
	address := instr(store.Args[1], ir.GetElementPtr)
	if address == nil || len(address.Args) != 2 || !address.Typ.Equal(ir.OpaquePointer()) {
		return nil, nil
	}
	step, offset := e.m.Layout.SizeOf(address.Elem), address.Args[1]
	if product := instr(offset, ir.Mul); product != nil {
		factor, _ := ir.IntValue(product.Args[1])
		step, offset = step*factor, product.Args[0]
	}
	less := instr(offset, ir.Sub)
	if less == nil || less.Args[1].Ref() != "1" || step != e.m.Layout.SizeOf(store.Args[0].Type()) {
		return nil, nil
	}
	return instr(less.Args[0], ir.Phi), address.Args[0]
}

// onlyStores reports whether l is a test and a body, which has no other effect and hands on no value.
func onlyStores(fn *flow.Func, l *cfg.Loop, store *ir.Instr) bool {
	if len(l.Blocks) != 2 || fn.Preheader(l) == nil || store.Block == l.Header || len(store.Block.Succs()) != 1 {
		return false
	}
	for in := range fn.IR.Instrs {
		inside := fn.Loops.Holds(l, in.Block)
		if inside && in != store && !slices.Contains([]ir.Opcode{ir.Phi, ir.ICmp, ir.Br, ir.Add, ir.Sub, ir.Mul, ir.GetElementPtr}, in.Op) ||
			!inside && slices.ContainsFunc(in.Args, func(v ir.Value) bool { return definedIn(fn, l, v) }) {
			return false
		}
	}
	return true
}

// countsFrom reports whether a PHI goes up by one from a number.
func countsFrom(fn *flow.Func, l *cfg.Loop, phi *ir.Instr, first int64) bool {
	start, known := ir.IntValue(cfg.Incoming(phi, fn.Preheader(l)))
	return known && start == first && steps(l, phi, ir.Add)
}

func steps(l *cfg.Loop, phi *ir.Instr, op ir.Opcode) bool {
	next := instr(cfg.Incoming(phi, l.Latches[0]), op)
	return next != nil && next.Args[0] == phi && next.Args[1].Ref() == "1"
}

// elementsOf returns the product of extents that l counts down to zero, or nil.
func elementsOf(fn *flow.Func, l *cfg.Loop) ir.Value {
	branch := l.Header.Terminator()
	if branch.Op != ir.Br || len(branch.Args) != 1 || !fn.Loops.Holds(l, branch.Targets[0]) {
		return nil
	}
	test := instr(branch.Args[0], ir.ICmp)
	if !isPositiveTest(test) {
		return nil
	}
	left := instr(test.Args[0], ir.Phi)
	if left == nil || left.Block != l.Header || left.Typ.Bits != 64 || !steps(l, left, ir.Sub) {
		return nil
	}
	if count := instr(cfg.Incoming(left, fn.Preheader(l)), ir.Mul); count != nil && isExtent(count) {
		return count
	}
	return nil
}

func isPositiveTest(test *ir.Instr) bool {
	return test != nil && test.Pred == "sgt" && test.Args[1].Ref() == "0"
}

// isExtent reports whether v is a product of numbers that flang has raised to zero.
func isExtent(v ir.Value) bool {
	if n, constant := ir.IntValue(v); constant {
		return n >= 0
	}
	if product := instr(v, ir.Mul); product != nil {
		return all(product.Args, isExtent)
	}
	choice := instr(v, ir.Select)
	if choice == nil {
		return false
	}
	test := instr(choice.Args[0], ir.ICmp)
	return isPositiveTest(test) && test.Args[0] == choice.Args[1] && choice.Args[2].Ref() == "0"
}
