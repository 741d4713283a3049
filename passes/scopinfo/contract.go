package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// LLVM fuses a product and a sum that are both marked contract, as flang marks all, if the sum is the
// product's only use and they share a block. Forwarding a temporary, fusing loops or dropping a store would
// bring about new pairs, and so other bits:
//
//	t[i] = a[i] * b[i];  …  c[i] -= t[i];     rounds twice
//	c[i] -= a[i] * b[i];                      rounds once
//
// So a statement keeps the mark only on the pairs that the source has.

// flagsOf returns the flags that a copy of in may keep wherever it comes to stand.
func (c *code) flagsOf(in *ir.Instr) ir.Attrs {
	switch {
	case in.Flags.Has("reassoc"):
	case in.Op == ir.FMul && !c.fuses(in),
		isSum(in) && !slices.ContainsFunc(in.Args, func(v ir.Value) bool { return c.fuses(withoutSign(v)) }):
		return in.Flags.Without("contract")
	}
	return slices.Clone(in.Flags)
}

func isSum(in *ir.Instr) bool { return in.Op == ir.FAdd || in.Op == ir.FSub }

func withoutSign(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok && in.Op == ir.FNeg {
		return in.Args[0]
	}
	return v
}

// fuses reports whether v is a product that LLVM would fuse with a sum.
func (c *code) fuses(v ir.Value) bool {
	product, ok := v.(*ir.Instr)
	if !ok || product.Op != ir.FMul {
		return false
	}
	users := c.Users[product]
	if len(users) == 1 && users[0].Op == ir.FNeg {
		users = c.Users[users[0]]
	}
	// A product of invariants leaves the loop, and the sum stays.
	l := c.Func.Loops.Of(product.Block)
	varies := l == nil || slices.ContainsFunc(product.Args, func(operand ir.Value) bool {
		def, ok := operand.(*ir.Instr)
		return ok && c.Func.Loops.Holds(l, def.Block)
	})
	return varies && len(users) == 1 && isSum(users[0]) && users[0].Block == product.Block
}
