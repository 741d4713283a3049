package scopinfo

import (
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// isTemporary reports whether base is a stack slot that nothing reads once the region has ended.
func (c *code) isTemporary(base ir.Value) bool {
	slot, ok := base.(*ir.Instr)
	if !ok || slot.Op != ir.Alloca {
		return false
	}
	// In a loop, the region itself might see what it left the last time.
	fresh := c.outer() == nil && c.Func.Tangle == nil
	for work := []*ir.Instr{slot}; len(work) > 0; work = work[1:] {
		for _, user := range c.users[work[0]] {
			switch {
			case user.Op == ir.GetElementPtr, user.Op == ir.BitCast:
				work = append(work, user)
			case effect.IsLifetime(user):
				fresh = fresh || c.Func.Loops.Holds(c.outer(), user.Block) && effect.Intrinsic(user) == "lifetime.start" && c.precedesAll(user, slot)
			case user.Op == ir.Store && user.Args[0] != work[0], effect.Of(c.module, user) == effect.Fill:
			case !c.Inside(user), user.Op != ir.Load && effect.Of(c.module, user) != effect.Copy:
				return false
			}
		}
	}
	return fresh
}

// precedesAll reports whether a marker runs before each of the region's references to a slot.
func (c *code) precedesAll(marker, slot *ir.Instr) bool {
	for _, r := range c.References {
		if r.Address.Base.Class.Value == slot && (!c.Func.Dominates(marker.Block, r.Instr.Block) || c.order(marker, r.Instr) > 0) {
			return false
		}
	}
	return true
}
