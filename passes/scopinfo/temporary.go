package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// isTemporary reports whether base is a stack slot or an allocation that nothing reads once the
// region has ended: no later code, and no later run of the region, under this name or another.
func (c *code) isTemporary(base ir.Value) bool {
	object := c.allocationOf(base)
	if object == nil || c.returnsTwice() {
		return false
	}
	// renewals are the blocks after which base holds nothing that was stored before.
	var renewals []*ir.Block
	if object == base {
		renewals = append(renewals, object.Block)
	}
	derived := []*ir.Instr{object}
	for i := 0; i < len(derived); i++ {
		for _, user := range c.Users[derived[i]] {
			switch {
			case c.Avoided[user.Block] && user.Op != ir.GetElementPtr && user.Op != ir.Phi && object == base && c.Func.Loops.Of(object.Block) == c.outer() && object.Call != nil:
				// Where it runs, so does all of the original.
			case user.Op == ir.GetElementPtr, user.Op == ir.BitCast, user.Op == ir.Phi && object.Call != nil:
				if !slices.Contains(derived, user) {
					derived = append(derived, user)
				}
			case effect.IsLifetime(user):
				if effect.Intrinsic(user) == "lifetime.start" && c.precedesAll(user, object) {
					renewals = append(renewals, user.Block)
				}
			case user.Op == ir.Store && user.Args[0] != derived[i], effect.Of(c.module, user) == effect.Fill:
			case user.Op == ir.ICmp, effect.Frees(c.module, user), c.onlyMeasures(user):
			case !c.Inside(user), user.Op != ir.Load && effect.Of(c.module, user) != effect.Copy:
				return false
			case slices.ContainsFunc(c.refs[user], func(r *detect.Reference) bool {
				return r.Pointer() == derived[i] && r.Address.Base.Class.Value != base
			}):
				return false
			}
		}
	}
	return !c.runsAgain(renewals)
}

// runsAgain reports whether control can get from the end of the region to its accesses without
// passing one of the given blocks.
func (c *code) runsAgain(without []*ir.Block) bool {
	if slices.ContainsFunc(without, func(b *ir.Block) bool { return b == c.Region.Entry || c.Inside(b.Terminator()) }) {
		return false
	}
	return slices.Contains(cfg.ReversePostOrder(c.Region.Exit, func(b *ir.Block) []*ir.Block {
		if slices.Contains(without, b) {
			return nil
		}
		return b.Succs()
	}), c.Region.Entry)
}

// returnsTwice reports whether the function calls setjmp or its like, which adds edges that no graph shows.
func (c *code) returnsTwice() bool {
	for in := range c.Func.IR.Instrs {
		if in.Call != nil && (effect.Attributes(c.module, in).Has("returns_twice") || effect.Intrinsic(in) == "eh.sjlj.setjmp") {
			return true
		}
	}
	return false
}

// allocationOf returns the instruction that makes the object at base, or nil. A container that may be
// empty holds either that or null.
func (c *code) allocationOf(base ir.Value) *ir.Instr {
	in, ok := base.(*ir.Instr)
	if ok && in.Op == ir.Phi && len(in.Args) == 2 {
		if null := slices.IndexFunc(in.Args, func(v ir.Value) bool { return v.Ref() == "null" }); null >= 0 {
			in, ok = in.Args[1-null].(*ir.Instr)
		}
	}
	if ok && effect.Allocates(c.module, in) {
		return in
	}
	return nil
}

// onlyMeasures reports whether in takes an address just to subtract it from another, or another from it.
func (c *code) onlyMeasures(in *ir.Instr) bool {
	isAddress := func(v ir.Value) bool {
		cast, ok := v.(*ir.Instr)
		return ok && cast.Op == ir.PtrToInt
	}
	return isAddress(in) && !slices.ContainsFunc(c.Users[in], func(user *ir.Instr) bool {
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

// assumeDefined assumes sizes at which the region writes all that it reads of each array that starts undefined.
// flang fills the temporary of a + b as far as both reach, and reads it as far as a does.
func (c *code) assumeDefined() {
	s, a := c.scop, c.a
	var touches []dataflow.Touch
	for _, array := range s.Arrays {
		if array.Class != scop.Heap && (array.Class != scop.Original || array.LiveOut || !c.startsUndefined(array.Base)) {
			continue
		}
		if touches == nil {
			touches = dataflow.Touches(a, s, dataflow.Runs(a, s))
		}
		written := slices.DeleteFunc(slices.Clone(touches), func(t dataflow.Touch) bool {
			updates := func(read dataflow.Touch) bool {
				return read.Stmt == t.Stmt && read.Array == t.Array && !read.Access.IsWrite() && read.Cells.IsEqual(t.Cells)
			}
			return t.Array != array && (array.Base == nil || t.Array.Base != array.Base) || !t.Access.IsWrite() || slices.ContainsFunc(touches, updates)
		})
		if len(written) != 1 || written[0].Array != array {
			continue
		}
		for _, t := range touches {
			if t.Array != array || t.Access.IsWrite() || !t.Access.Exact || t.Access.Instr.Block != t.Stmt.Body.Blocks[0] {
				continue
			}
			read := t.Cells.Range().IntersectParams(s.Context(a))
			defined := read.Params().Subtract(read.Subtract(written[0].Cells.Range()).Params()).Coalesce().Gist(read.Params())
			// Only sizes are told apart here, so the read must still be as long as it was.
			if kept := read.IntersectParams(defined); defined.NBasicSet() == 1 && growsAlike(kept, read) {
				s.Assumed = a.Set(s.Assumed).IntersectParams(defined).Coalesce().Text()
			}
		}
	}
}

// growsAlike reports whether some cells, for all values of the parameters together, are as many as others.
func growsAlike(some, others isl.Set) bool {
	anySize := func(cells isl.Set) isl.Set { return cells.ProjectOut(isl.Param, 0, cells.Dim(isl.Param)) }
	return anySize(others).IsSubset(anySize(some))
}

// startsUndefined reports whether base is new from malloc, and goes to nothing outside the region but to free.
func (c *code) startsUndefined(base ir.Value) bool {
	object, ok := base.(*ir.Instr)
	return ok && object.Callee() == "malloc" && !slices.ContainsFunc(c.Users[object], func(user *ir.Instr) bool {
		return !c.Inside(user) && !effect.Frees(c.module, user)
	})
}
