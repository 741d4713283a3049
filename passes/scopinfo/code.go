package scopinfo

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/analysis/effect"
	"github.com/polly-go/polly-go/internal/analysis/flow"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/detect"
	"github.com/polly-go/polly-go/ir"
)

// A segment is a stretch of code that runs as one, once for each point of its place.
type segment struct {
	place
	first *ir.Block
	items []*item
	// sweep is set if the segment is just a memory intrinsic that runs element by element.
	sweep *sweep
}

// An item is what cannot be shared out among statements: an instruction, a subregion with the PHIs
// at its end, or the write of a scalar.
type item struct {
	segment *segment
	instr   *ir.Instr
	sub     *flow.Region
	write   *scalarWrite
	live    bool
	// needs are the items of the segment whose values it uses; scalars the arrays that it reads.
	needs   []*item
	scalars []*scop.Array
}

// code is the region cut into segments, with what is live and how values get from one to another.
type code struct {
	*builder
	segments []*segment
	// epilogue comes after all others.
	epilogue *segment
	itemOf   map[*ir.Instr]*item
	// tail is the segment in which a block ends.
	tail map[*ir.Block]*segment
	refs map[*ir.Instr][]*detect.Reference

	live          map[*ir.Instr]bool
	free          map[*ir.Instr]bool
	phis, carried map[*ir.Instr]*scop.Array
	// gates holds the byte that says whether each is open.
	gates map[*detect.Gate]*scop.Array
}

func newCode(b *builder) *code {
	c := &code{
		builder: b, itemOf: map[*ir.Instr]*item{}, tail: map[*ir.Block]*segment{}, refs: map[*ir.Instr][]*detect.Reference{},
		live: map[*ir.Instr]bool{}, free: map[*ir.Instr]bool{}, phis: map[*ir.Instr]*scop.Array{}, carried: map[*ir.Instr]*scop.Array{},
	}
	for _, r := range b.References {
		c.refs[r.Instr] = append(c.refs[r.Instr], r)
	}
	c.tail[b.Region.Entry] = c.newSegment(b.Region.Entry)
	for _, block := range b.Live() {
		if b.Host(block) == block && c.tail[block] == nil {
			c.chain(block)
		}
	}
	c.epilogue = c.newSegment(b.Region.Entry)
	c.epilogue.first = b.Region.Exit
	c.addGates()
	c.markLive()
	return c
}

func (c *code) newSegment(block *ir.Block) *segment {
	s := &segment{place: c.placeOf(block), first: block}
	c.segments = append(c.segments, s)
	return s
}

func (s *segment) add(it *item) *item {
	it.segment = s
	s.items = append(s.items, it)
	return it
}

// chain makes the segments of a block and of those that always, and only, follow it.
func (c *code) chain(block *ir.Block) {
	s := c.newSegment(block)
	for {
		for _, in := range block.Instrs[:len(block.Instrs)-1] {
			if sw := c.sweepOf(in); sw != nil {
				own := c.newSegment(block)
				own.sweep, own.place = sw, sw.place
				c.itemOf[in] = own.add(&item{instr: in})
				s = c.newSegment(block)
			} else if c.itemOf[in] == nil {
				c.itemOf[in] = s.add(&item{instr: in})
			}
		}
		c.tail[block] = s
		next := c.onward(block)
		goesOn := len(next) == 1 && c.GateAt(block) == nil && next[0] != c.Region.Exit && c.loopOf(next[0]) == s.loop &&
			!slices.ContainsFunc(c.Func.Preds(next[0]), func(p *ir.Block) bool { return c.Host(p) != block })
		if sub := c.SubregionAt(block); sub != nil {
			c.addSubregion(s, sub, goesOn)
		}
		if !goesOn {
			return
		}
		block = next[0]
	}
}

// addSubregion makes one item of a subregion. If nothing else leads to its exit, the PHIs there belong to it.
func (c *code) addSubregion(s *segment, sub *flow.Region, ownsExit bool) {
	it := s.add(&item{sub: sub})
	c.itemOf[sub.Entry.Terminator()] = it
	for _, block := range sub.Blocks {
		c.tail[block] = s
		for _, in := range block.Instrs {
			c.itemOf[in] = it
		}
	}
	if ownsExit {
		for _, phi := range cfg.Phis(sub.Exit) {
			c.itemOf[phi] = it
		}
	}
}

// markLive follows the data flow back from all that has an effect or is seen after the region.
func (c *code) markLive() {
	for _, block := range c.Live() {
		if c.Boxed[c.Func.Loops.Headed(block)] {
			c.revive(block.Terminator())
		}
		for _, in := range block.Instrs {
			if effect.Of(c.module, in).Writes() && !effect.ManagesStorage(c.module, in) {
				c.revive(in)
			}
		}
	}
	for _, phi := range cfg.Phis(c.Region.Exit) {
		c.feed(phi, c.scalar(phi, scop.KindExitPHI, true))
	}
	c.markLiveOuts()
}

// revive marks an instruction as live, and all that it needs.
func (c *code) revive(in *ir.Instr) {
	if c.live[in] {
		return
	}
	c.live[in] = true
	it := c.itemOf[in]
	c.reviveItem(it)
	if in.Op.IsTerminator() && len(c.Func.Succs(in.Block)) == 1 || it.segment.sweep != nil {
		return
	}
	for v := range in.Operands {
		if c.addressed(in, v) == nil {
			c.use(*v, it)
		}
	}
}

func (c *code) reviveItem(it *item) {
	if it.live {
		return
	}
	it.live = true
	if it.sub != nil {
		c.revive(it.sub.Entry.Terminator())
		for _, block := range it.sub.Blocks {
			c.revive(block.Terminator())
		}
	}
}

// addressed returns the reference whose pointer is that operand of in, if the model computes its address.
func (c *code) addressed(in *ir.Instr, operand *ir.Value) *detect.Reference {
	for _, r := range c.refs[in] {
		if operand == &in.Args[r.Arg] && r.Address.Computable() {
			return r
		}
	}
	return nil
}
