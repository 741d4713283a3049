package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/scev"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A scalarWrite passes a value on to other statements, or to the code after the region.
type scalarWrite struct {
	array *scop.Array
	value ir.Value
	// from are the predecessors for which a PHI's input is written. If they lie in a subregion,
	// value is nil and the path that is taken chooses among them.
	from []*ir.Block
	// gate is set if value is the condition of that, and the array its byte.
	gate *detect.Gate
}

// isFree reports whether any statement can get v without an access: as an input, or by computing it again.
func (c *code) isFree(v ir.Value) bool {
	if !c.Inside(v) {
		return true
	}
	in := v.(*ir.Instr)
	free, ok := c.free[in]
	if !ok {
		c.free[in] = false
		free = c.isHoisted(in) || c.isInduction(in) || c.isRepeatable(in)
		c.free[in] = free
	}
	return free
}

func (c *code) isHoisted(in *ir.Instr) bool { return slices.Contains(c.Required, c.ClassOf(in)) }

// isInduction reports whether a PHI is a function of the counters, at no cost to the guard that the
// loop would not have anyway.
func (c *code) isInduction(phi *ir.Instr) bool {
	if phi.Op != ir.Phi || c.Host(phi.Block) != phi.Block || !scev.Describes(phi.Typ) {
		return false
	}
	x := c.Of(phi)
	return x.Computable() && (len(x.Needs) == 0 || c.Func.Loops.Headed(phi.Block) != nil) &&
		(x.Base != nil) == (phi.Typ.Kind == ir.Pointer) && (x.Base == nil || x.Base.Kind == scev.Param) &&
		!slices.ContainsFunc(x.Loads, func(load *scev.Class) bool { return !slices.Contains(c.Required, load) })
}

func (c *code) isRepeatable(in *ir.Instr) bool {
	if in.Op == ir.Phi || c.Host(in.Block) != in.Block || effect.Of(c.module, in) != effect.Pure || in.Call != nil && !effect.Speculatable(in) {
		return false
	}
	return !slices.ContainsFunc(in.Args, func(v ir.Value) bool { return !c.isFree(v) })
}

// isReloadable reports whether each statement of its segment may load for itself, since the region
// never writes the array. That keeps statements apart which only share an operand.
func (c *code) isReloadable(in *ir.Instr) bool {
	if in.Op != ir.Load || c.itemOf[in].sub != nil || c.addressed(in, &in.Args[0]) == nil {
		return false
	}
	for _, w := range c.References {
		if w.Write && w.Address.Base == c.refs[in][0].Address.Base {
			return false
		}
	}
	return true
}

// use makes v available to an item.
func (c *code) use(v ir.Value, by *item) {
	if c.isFree(v) {
		c.trustFree(v, by, map[ir.Value]bool{})
		return
	}
	def := v.(*ir.Instr)
	if array := c.carrier(def, by); array != nil {
		by.scalars = append(by.scalars, array)
		return
	}
	c.revive(def)
	if !c.isReloadable(def) {
		by.needs = append(by.needs, c.itemOf[def])
	}
}

// trustFree assumes the premises of the inductions that a free value comes from.
func (c *code) trustFree(v ir.Value, by *item, seen map[ir.Value]bool) {
	if !c.Inside(v) || seen[v] || c.isHoisted(v.(*ir.Instr)) {
		return
	}
	seen[v] = true
	in := v.(*ir.Instr)
	if in.Op == ir.Phi {
		c.affine.want(c.Of(in).Poly)
		c.guard.trust(by.segment.place, c.Of(in).Premises, in)
		return
	}
	for _, operand := range in.Args {
		c.trustFree(operand, by, seen)
	}
}

// carrier returns the scalar from which an item reads def, or nil if both are in one segment.
func (c *code) carrier(def *ir.Instr, by *item) *scop.Array {
	if phi := c.holder(def, by.segment.loop); phi != nil {
		return c.phiArray(phi)
	}
	if c.itemOf[def].segment != by.segment {
		return c.carriedArray(def)
	}
	return nil
}

// holder returns the PHI whose cell has the value of def for code in the given loop, or nil.
func (c *code) holder(def *ir.Instr, from *cfg.Loop) *ir.Instr {
	if def.Op != ir.Phi || c.itemOf[def].sub != nil {
		if c.loopOf(def.Block).Contains(from) {
			return nil
		}
		return c.nextOf(def)
	}
	// The cell holds the PHI's value until the next is written, which a latch does even as it leaves.
	if l := c.Func.Loops.Headed(def.Block); l == nil || l.Contains(from) || len(c.onward(c.Host(l.Latches[0]))) == 1 {
		return def
	}
	return nil
}

// nextOf returns the PHI whose cell holds def when their loop ends, if def is computed from that PHI.
func (c *code) nextOf(def *ir.Instr) *ir.Instr {
	l := c.loopOf(def.Block)
	if len(c.Func.Exits(l)) != 1 || len(c.Func.Succs(l.Latches[0])) != 2 {
		return nil
	}
	for _, phi := range cfg.Phis(l.Header) {
		if cfg.Incoming(phi, l.Latches[0]) == def && !c.isFree(phi) && slices.Contains(def.Args, ir.Value(phi)) {
			return phi
		}
	}
	return nil
}

func (c *code) scalar(v *ir.Instr, kind scop.Kind, liveOut bool) *scop.Array {
	prefix := map[scop.Kind]string{scop.KindValue: "V", scop.KindPHI: "Phi", scop.KindExitPHI: "Exit"}[kind]
	return c.addArray(&scop.Array{Label: c.Names.Of(v), Kind: kind, Class: scop.Register, Elem: v.Typ, Value: v, LiveOut: liveOut}, prefix)
}

func (c *code) phiArray(phi *ir.Instr) *scop.Array {
	if c.phis[phi] == nil {
		c.phis[phi] = c.scalar(phi, scop.KindPHI, false)
		c.feed(phi, c.phis[phi])
	}
	return c.phis[phi]
}

// carriedArray returns the scalar that def is written to where it is computed.
func (c *code) carriedArray(def *ir.Instr) *scop.Array {
	if c.carried[def] == nil {
		c.carried[def] = c.scalar(def, scop.KindValue, false)
		c.writeValue(c.carried[def], def, c.itemOf[def].segment)
	}
	return c.carried[def]
}

func (c *code) writeValue(array *scop.Array, def *ir.Instr, s *segment) {
	c.use(def, s.add(&item{write: &scalarWrite{array: array, value: def}, live: true}))
}

// feed has each predecessor in the region write its input of a PHI.
func (c *code) feed(phi *ir.Instr, array *scop.Array) {
	writers := map[*ir.Block]*item{}
	for i, pred := range phi.Targets {
		host := c.Host(pred)
		if c.tail[pred] == nil || slices.Index(phi.Targets, pred) != i {
			continue
		}
		if writers[host] == nil {
			writers[host] = c.tail[pred].add(&item{write: &scalarWrite{array: array}, live: true})
		}
		it := writers[host]
		it.write.from = append(it.write.from, pred)
		if c.SubregionAt(host) == nil {
			it.write.value = phi.Args[i]
			c.use(phi.Args[i], it)
			continue
		}
		sub := c.itemOf[host.Terminator()]
		c.reviveItem(sub)
		c.use(phi.Args[i], sub)
		it.needs = append(it.needs, sub)
	}
}

// markLiveOuts gives a scalar to each value of the region that later code uses.
func (c *code) markLiveOuts() {
	private := c.privateBlocks()
	for _, block := range c.Live() {
		for _, def := range block.Instrs {
			if !slices.ContainsFunc(c.Users[def], func(user *ir.Instr) bool { return usedBeyond(def, user, private) }) {
				continue
			}
			skippable := slices.ContainsFunc(c.Func.Preds(c.Region.Exit), func(p *ir.Block) bool {
				return c.tail[p] != nil && !c.Func.Dominates(block, p)
			})
			if skippable || c.carried[def] != nil || !c.isFree(def) && c.holder(def, c.epilogue.loop) == nil {
				c.carriedArray(def).LiveOut = true
			} else {
				// This scalar is written last, so it cannot also carry def within the region.
				c.writeValue(c.scalar(def, scop.KindValue, true), def, c.epilogue)
			}
		}
	}
}

// privateBlocks returns the region's blocks, and the error blocks that only they lead to.
func (c *code) privateBlocks() map[*ir.Block]bool {
	private := map[*ir.Block]bool{}
	work := slices.Clone(c.Region.Blocks)
	for _, block := range work {
		private[block] = true
	}
	for ; len(work) > 0; work = work[1:] {
		for _, s := range work[0].Succs() {
			if !private[s] && s != c.Region.Exit && !slices.ContainsFunc(c.Func.Preds(s), func(p *ir.Block) bool { return !private[p] }) {
				private[s], work = true, append(work, s)
			}
		}
	}
	return private
}

func usedBeyond(def, user *ir.Instr, private map[*ir.Block]bool) bool {
	if user.Op != ir.Phi {
		return !private[user.Block]
	}
	for i, v := range user.Args {
		if v == def && !private[user.Targets[i]] {
			return true
		}
	}
	return false
}
