package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/ir"
)

// isTemporary reports whether base is a stack slot or an allocation that nothing reads once the
// region has ended.
func (c *code) isTemporary(base ir.Value) bool {
	object := allocationOf(base)
	if object == nil {
		return false
	}
	// In a loop, the region itself might see what it left the last time.
	fresh := c.Func.Tangle == nil && (c.outer() == nil || object.Call != nil && c.Func.Loops.Of(object.Block) == c.outer() && object == base)
	derived := []*ir.Instr{object}
	for i := 0; i < len(derived); i++ {
		for _, user := range c.users[derived[i]] {
			switch {
			case user.Op == ir.GetElementPtr, user.Op == ir.BitCast, user.Op == ir.Phi && object.Call != nil:
				if !slices.Contains(derived, user) {
					derived = append(derived, user)
				}
			case effect.IsLifetime(user):
				fresh = fresh || c.Func.Loops.Holds(c.outer(), user.Block) && effect.Intrinsic(user) == "lifetime.start" && c.precedesAll(user, object)
			case user.Op == ir.Store && user.Args[0] != derived[i], effect.Of(c.module, user) == effect.Fill:
			case user.Op == ir.ICmp, frees(user), c.onlyMeasures(user):
			case !c.Inside(user), user.Op != ir.Load && effect.Of(c.module, user) != effect.Copy:
				return false
			}
		}
	}
	return fresh
}

// allocationOf returns the instruction that makes the object at base, or nil. A container that may be
// empty holds either that or null.
func allocationOf(base ir.Value) *ir.Instr {
	in, ok := base.(*ir.Instr)
	if ok && in.Op == ir.Phi && len(in.Args) == 2 {
		if null := slices.IndexFunc(in.Args, func(v ir.Value) bool { return v.Ref() == "null" }); null >= 0 {
			in, ok = in.Args[1-null].(*ir.Instr)
		}
	}
	if ok && (in.Op == ir.Alloca || callsLibrary(in, "malloc", "calloc", "aligned_alloc", "_Znwm", "_Znam") && in.Call.ResultAttrs.Has("noalias")) {
		return in
	}
	return nil
}

func frees(in *ir.Instr) bool {
	return callsLibrary(in, "free", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm")
}

func callsLibrary(in *ir.Instr, names ...string) bool { return slices.Contains(names, in.Callee()) }

// onlyMeasures reports whether in takes an address just to subtract it from another, or another from it.
func (c *code) onlyMeasures(in *ir.Instr) bool {
	isAddress := func(v ir.Value) bool {
		cast, ok := v.(*ir.Instr)
		return ok && cast.Op == ir.PtrToInt
	}
	return isAddress(in) && !slices.ContainsFunc(c.users[in], func(user *ir.Instr) bool {
		return user.Op != ir.Sub || !isAddress(user.Args[0]) || !isAddress(user.Args[1])
	})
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
