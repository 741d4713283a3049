package detect

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/analysis/fortran"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// screen looks for what no model can hold. A call that runs only sometimes makes its block avoided.
func (f *Finder) screen(s *Shape, region flow.Region) *Refusal {
	if t := region.Entry.Terminator(); t.Op != ir.Br && t.Op != ir.Switch {
		return f.refuseInstr(t)
	}
	storage := localStorage{Finder: f, region: region, objects: s.locals}
	for _, b := range region.Blocks {
		if l := f.Func.Loops.Headed(b); l != nil && len(f.Func.Exits(l)) == 0 {
			return endless(l)
		} else if l != nil && f.Func.Preheader(l) == nil {
			return noRegion(l)
		}
		if l := f.Func.Loops.Headed(b); l != nil && l.Depth-depthOf(f.Func.Loops.Of(region.Entry)) > maxDepth {
			return Refuse(TooComplex, b.Terminator(), "the nest is more than %d loops deep", maxDepth)
		}
		if f.Func.ClosesIrreducible(b) {
			return irreducible(b)
		}
		if Done(b) {
			return Refuse(NoRegion, b.Terminator(), "the loop holds code that is optimized already")
		}
		if s.strided[b] = s.strided[f.Func.Idom(b)] || f.entersStridedVersion(b); s.strided[b] || s.Avoided[f.Func.Idom(b)] {
			s.Avoided[b] = true
			continue
		}
		i := slices.IndexFunc(b.Instrs, func(in *ir.Instr) bool { return !f.fits(in) && !storage.manages(in) })
		if i < 0 {
			continue
		}
		refusal := f.refuseInstr(b.Instrs[i])
		if refusal.Reason != Call || !f.optional(b, region) {
			return refusal
		}
		if s.Avoided[b] = true; s.compromise == nil {
			s.compromise = refusal
		}
	}
	return nil
}

// entersStridedVersion reports whether b starts the version of a loop that flang keeps for arrays with
// gaps between their elements. A model takes arrays to have none.
func (f *Finder) entersStridedVersion(b *ir.Block) bool {
	preds := f.Func.Preds(b)
	if len(preds) != 1 {
		return false
	}
	t := preds[0].Terminator()
	return t.Op == ir.Br && len(t.Targets) == 2 && t.Targets[1] == b && fortran.TestsContiguity(f.Func.Module.Layout, t.Args[0])
}

// isStridedVersion reports whether b, which may be nil, lies in such a version.
func (f *Finder) isStridedVersion(b *ir.Block) bool {
	for steps := 0; b != nil && steps < flow.MaxBlocks; b, steps = f.Func.Idom(b), steps+1 {
		if f.entersStridedVersion(b) {
			return true
		}
	}
	return false
}

// maxDepth bounds the loops around a statement, each of which is a dimension of every set.
const maxDepth = 16

func depthOf(l *cfg.Loop) int {
	if l == nil {
		return 0
	}
	return l.Depth
}

// optional reports whether a branch can skip b, other than one that skips a loop.
func (f *Finder) optional(b *ir.Block, region flow.Region) bool {
	if l := f.Func.Loops.Of(b); l != f.Func.Loops.Of(region.Entry) {
		return !f.Func.Dominates(b, l.Latches[0])
	}
	return !f.Func.PostDominates(b, region.Entry)
}

func irreducible(b *ir.Block) *Refusal {
	return Refuse(Irreducible, b.Terminator(), "a loop is entered in more than one place")
}

func endless(l *cfg.Loop) *Refusal {
	return Refuse(LoopBound, l.Header.Terminator(), "the loop never ends")
}

func (f *Finder) fits(in *ir.Instr) bool {
	kind := effect.Of(f.Func.Module, in)
	if kind == effect.Marker {
		return true
	}
	odd := func(t *ir.Type) bool { return t.Kind == ir.Other || t.Kind == ir.Pointer && t.AddrSpace != 0 }
	return kind.Movable() && in.Op != ir.Invoke && !odd(in.Typ) &&
		!slices.ContainsFunc(in.Args, func(v ir.Value) bool { return odd(v.Type()) })
}

func (f *Finder) refuseInstr(in *ir.Instr) *Refusal {
	switch effect.Of(f.Func.Module, in) {
	case effect.Volatile:
		return Refuse(Volatile, in, "%s is volatile", f.describe(in))
	case effect.Atomic:
		return Refuse(Atomic, in, "%s is atomic", f.describe(in))
	case effect.StrictFP:
		return Refuse(StrictFP, in, "%s uses strict floating point", f.describe(in))
	case effect.Convergent:
		return Refuse(Convergent, in, "%s is convergent", f.describe(in))
	}
	if in.Call != nil {
		return Refuse(Call, in, "%s may have any effect, or not return", f.describe(in))
	}
	if in.Op == ir.Alloca {
		return Refuse(Instruction, in, "the loop allocates on the stack")
	}
	return Refuse(Instruction, in, "%s is not supported in a model", f.describe(in))
}

func (f *Finder) describe(in *ir.Instr) string {
	switch {
	case in.Callee() != "":
		return "the call of " + source.Demangle(ir.Unquote(in.Callee()))
	case in.Call != nil:
		return "a call through a pointer or of assembly code"
	case in.Op == ir.Load:
		return "the read of " + f.Names.Of(alias.Object(in.Args[0]))
	case in.Op == ir.Store:
		return "the write to " + f.Names.Of(alias.Object(in.Args[1]))
	}
	return "the instruction " + string(in.Op)
}
