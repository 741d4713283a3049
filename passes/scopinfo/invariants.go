package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A hoister orders the invariants, and works out when each may run ahead of the region.
type hoister struct {
	*builder
	done []*scev.Class
}

func (b *builder) hoistInvariants() error {
	h := &hoister{builder: b}
	classes := slices.DeleteFunc(slices.Concat(b.Required, b.affine.wanted), func(c *scev.Class) bool { return c.Leader() == nil })
	slices.SortStableFunc(classes, func(c, d *scev.Class) int { return b.order(c.Leader(), d.Leader()) })
	// The more is known early, the better the conditions of the others can be told.
	for _, class := range slices.Concat(slices.DeleteFunc(slices.Clone(classes), h.risky), classes) {
		if err := h.hoist(class); err != nil {
			return err
		}
	}
	return nil
}

// order compares two instructions by their place in reverse post-order.
func (b *builder) order(x, y *ir.Instr) int {
	if x.Block != y.Block {
		return b.Func.Index(x.Block) - b.Func.Index(y.Block)
	}
	return slices.Index(x.Block.Instrs, x) - slices.Index(x.Block.Instrs, y)
}

func (h *hoister) risky(class *scev.Class) bool {
	return !h.AlwaysSafe(class) || slices.ContainsFunc(class.Loads, func(load *scev.Class) bool { return !h.AlwaysSafe(load) })
}

func (h *hoister) unknown(a *scev.Atom) bool {
	return !a.Class.Outside && !slices.Contains(h.done, a.Class)
}

func (h *hoister) hoist(class *scev.Class) error {
	if slices.Contains(h.done, class) {
		return nil
	}
	if table := h.RowLengths[class]; table != nil {
		return h.hoistLength(class, table)
	}
	leader := class.Leader()
	for v := range leader.Operands {
		if h.Inside(*v) {
			if err := h.hoist(h.ClassOf(*v)); err != nil {
				return err
			}
		}
	}
	inv := newInvariant(class)
	if argument := h.ScalarArgument(class); argument != nil && !h.AlwaysSafe(class) {
		inv.Provided = scop.Apply(scop.OpLE, scop.Const(1), scop.Address(argument))
	} else if !h.AlwaysSafe(class) {
		if err := h.protect(inv, class); err != nil {
			return err
		}
	}
	h.scop.Invariants, h.done = append(h.scop.Invariants, inv), append(h.done, class)
	return nil
}

func newInvariant(class *scev.Class) *scop.Invariant {
	leader := class.Leader()
	return &scop.Invariant{Instr: leader, Same: slices.DeleteFunc(slices.Clone(class.Members), func(in *ir.Instr) bool { return in == leader })}
}

// certain returns the values of the known parameters for which all values of the others are in s.
func (h *hoister) certain(s isl.Set) isl.Set {
	return h.affine.eliminate(s.Complement(), h.unknown).Complement().Coalesce()
}

// protect lets an invariant run only where the original would have run it.
func (h *hoister) protect(inv *scop.Invariant, class *scev.Class) error {
	none := h.a.Set("{ : false }")
	needed, safe := none, none
	var provided []*scop.Expr
	for _, in := range class.Members {
		if in.Op != ir.Phi && !h.Avoided[in.Block] {
			needed = needed.Union(h.domain(in.Block).Params()).Coalesce()
		}
	}
	for _, in := range slices.Concat(class.Members, h.Witnesses(class)) {
		if !h.Unconditional(in) || h.guard.possible(safe) && !h.guard.possible(needed.Subtract(safe)) {
			continue
		}
		runs := h.domain(in.Block).Params()
		first := h.certain(h.firstRun(in.Block))
		when := h.certain(runs.Union(first))
		if !h.guard.possible(when.Subtract(safe)) {
			continue
		}
		conditions, err := h.precautions(class, in, when, !when.IsSubset(first))
		if err != nil {
			return err
		}
		safe, provided = safe.Union(when).Coalesce(), append(provided, conditions...)
	}
	return h.restrict(inv, needed, safe, provided)
}

// restrict lets an invariant run where it is safe, and assumes that it is not needed elsewhere.
func (h *hoister) restrict(inv *scop.Invariant, needed, safe isl.Set, provided []*scop.Expr) error {
	why := cause{scop.CheckBounds, h.Names.Of(inv.Instr) + " can be computed ahead of the loop", inv.Instr}
	if h.guard.possible(needed) && !h.guard.possible(safe) {
		return why.refuse(detect.UnsafeLoad, "but whether it may be depends on the loop")
	}
	top := h.placeOf(h.Region.Entry)
	h.guard.forbid(top, top.points.IntersectParams(needed.Subtract(safe)), why)
	if h.guard.possible(safe.Complement()) {
		inv.When = safe.DropUnusedParams().Text()
	}
	if provided != nil {
		inv.Provided = scop.Apply(scop.OpAnd, provided...)
	}
	return nil
}

// precautions returns the conditions under which control gets to in as the model says, where the
// parameters are in when. Unless late, it gets there in the first iteration of every loop.
func (h *hoister) precautions(class *scev.Class, in *ir.Instr, when isl.Set, late bool) ([]*scop.Expr, error) {
	before := h.blocksBefore(in.Block, late)
	if err := h.checkFresh(class, in, when, before); err != nil {
		return nil, err
	}
	allowed := h.guard.limited(func(a *scev.Atom) bool { return !h.unknown(a) })
	var conditions []*scop.Expr
	for _, hz := range h.guard.hazards {
		if !before[hz.control] || !late && hz.ends != nil && h.Func.Loops.Holds(hz.ends, in.Block) {
			continue
		}
		bad := hz.excluded
		if slices.ContainsFunc(h.affine.involved(bad), h.unknown) {
			shared := 0
			for _, l := range h.nest(hz.loop) {
				if !late && h.Func.Loops.Holds(l, in.Block) {
					shared++
				}
			}
			bad = h.affine.eliminate(firstIterations(hz.points, shared).Params(), h.unknown)
		}
		if allowed = allowed.Subtract(bad).Coalesce(); !h.guard.possible(allowed.Intersect(when)) {
			return nil, hz.refuse(detect.UnsafeLoad, "and cannot test that before it reads "+h.Names.Of(in))
		}
	}
	if h.guard.possible(allowed.Complement()) {
		conditions = append(conditions, scop.Holds(allowed.DropUnusedParams()))
	}
	for _, p := range h.guard.proofs {
		if before[p.control] {
			if slices.ContainsFunc(p.params, h.unknown) {
				return nil, p.refuse(detect.UnsafeLoad, "and cannot test that before it reads "+h.Names.Of(in))
			}
			conditions = append(conditions, p.cond)
		}
	}
	return conditions, nil
}

// blocksBefore returns the blocks that may have run to their end when control gets to block: in the
// first iteration of the loops around it, or if late in any.
func (h *hoister) blocksBefore(block *ir.Block, late bool) map[*ir.Block]bool {
	before := map[*ir.Block]bool{}
	cfg.ReversePostOrder(block, func(at *ir.Block) []*ir.Block {
		if at == h.Region.Entry {
			return nil
		}
		preds := h.Func.Preds(at)
		if l := h.Func.Loops.Headed(at); l != nil && !late && h.Func.Loops.Holds(l, block) {
			preds = []*ir.Block{h.Func.Preheader(l)}
		}
		for _, p := range preds {
			before[p] = true
		}
		return preds
	})
	return before
}

// checkFresh refuses to run in early if it depends on a load that the region may have overwritten
// by then: the alias checks come too late to keep it from following a stale pointer.
func (h *hoister) checkFresh(class *scev.Class, in *ir.Instr, when isl.Set, before map[*ir.Block]bool) error {
	sources := slices.Clone(class.Loads)
	if !h.inTouchedObject(in) {
		for _, a := range h.affine.involved(when) {
			sources = append(sources, a.Class.Loads...)
		}
	}
	earlier := func(x *ir.Instr) bool { return before[x.Block] || x.Block == in.Block && h.order(x, in) < 0 }
	for _, w := range h.References {
		if !w.Write || !earlier(w.Instr) {
			continue
		}
		// Blocks that come before the store see it only in a loop that has gone round.
		seesStore := func(load *ir.Instr) bool {
			return earlier(load) && (h.order(w.Instr, load) < 0 || h.repeatsBefore(w.Instr.Block, load.Block, before))
		}
		for _, source := range sources {
			if source != class && slices.ContainsFunc(source.Members, func(load *ir.Instr) bool {
				return load.Op == ir.Load && h.Lengths[load] == "" && seesStore(load) && h.mayFeed(w, h.referenceOf(load))
			}) {
				return detect.Refuse(detect.UnsafeLoad, in, "%s is found through %s, which an earlier store may have changed",
					h.Names.Of(in), h.Names.Of(source.Leader()))
			}
		}
	}
	return nil
}

// repeatsBefore reports whether two blocks share a loop whose latch is among the earlier blocks.
func (h *hoister) repeatsBefore(x, y *ir.Block, before map[*ir.Block]bool) bool {
	return slices.ContainsFunc(h.nest(h.Func.Loops.Of(x)), func(l *cfg.Loop) bool { return h.Func.Loops.Holds(l, y) && before[l.Latches[0]] })
}

// inTouchedObject reports whether a load reads a member of a struct of which the region has read
// another by then.
func (h *hoister) inTouchedObject(load *ir.Instr) bool {
	if load.Op != ir.Load {
		return false
	}
	object, _ := alias.Strip(h.module.Layout, load.Args[0])
	return !h.Inside(object) && slices.ContainsFunc(h.done, func(c *scev.Class) bool {
		other := c.Leader()
		if other.Op != ir.Load || !h.Func.Dominates(other.Block, load.Block) {
			return false
		}
		base, _ := alias.Strip(h.module.Layout, other.Args[0])
		return base == object
	})
}
