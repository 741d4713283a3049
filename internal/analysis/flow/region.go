package flow

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A Region is entered only at the terminator of Entry, and its normal edges leave it only for Exit.
// It holds each loop either whole or not at all.
type Region struct {
	Entry, Exit *ir.Block
	// Blocks are those in between, in reverse post-order.
	Blocks []*ir.Block
}

// MaxBlocks bounds the size of a region, and with it the time that the search for one takes.
const MaxBlocks = 600

// Enclose returns the smallest region that holds the terminator of from and the given blocks.
// It fails if there is none of at most MaxBlocks blocks.
func (f *Func) Enclose(from *ir.Block, blocks ...*ir.Block) (Region, bool) {
	r := Region{Entry: from, Exit: f.PostIdom(from)}
	for outside := blocks; ; {
		for _, b := range outside {
			r.Entry, r.Exit = f.above(r.Entry, b), f.below(r.Exit, b)
		}
		if r.Entry == nil {
			return r, false
		}
		if r.Exit = f.below(r.Exit, r.Entry); r.Exit == nil {
			return r, false
		}
		inside, ok := f.between(&r)
		if !ok {
			return r, false
		}
		if outside = f.intruders(r, inside); len(outside) == 0 {
			return r, !slices.ContainsFunc(blocks, func(b *ir.Block) bool { return !inside[b] })
		}
		entry, exit := r.Entry, r.Exit
		for _, b := range outside {
			entry, exit = f.above(entry, b), f.below(exit, b)
		}
		if entry == r.Entry && exit == r.Exit {
			return r, false
		}
	}
}

// above climbs from entry to a block that strictly dominates b.
func (f *Func) above(entry, b *ir.Block) *ir.Block {
	for steps := 0; entry != nil && steps < MaxBlocks; entry, steps = f.Idom(entry), steps+1 {
		if entry != b && f.Dominates(entry, b) {
			return entry
		}
	}
	return nil
}

// below descends from exit to a block that strictly post-dominates b.
func (f *Func) below(exit, b *ir.Block) *ir.Block {
	for steps := 0; exit != nil && steps < MaxBlocks; exit, steps = f.PostIdom(exit), steps+1 {
		if exit != b && f.PostDominates(exit, b) {
			return exit
		}
	}
	return nil
}

// between fills in r.Blocks: those that normal edges reach from the entry before the exit.
func (f *Func) between(r *Region) (map[*ir.Block]bool, bool) {
	inside := map[*ir.Block]bool{}
	r.Blocks = nil
	for work := []*ir.Block{r.Entry}; len(work) > 0; work = work[1:] {
		for _, s := range f.Succs(work[0]) {
			if s != r.Exit && !inside[s] {
				inside[s] = true
				r.Blocks, work = append(r.Blocks, s), append(work, s)
			}
		}
		if len(r.Blocks) > MaxBlocks {
			return nil, false
		}
	}
	slices.SortFunc(r.Blocks, func(a, b *ir.Block) int { return f.Index(a) - f.Index(b) })
	return inside, true
}

// intruders lists the blocks that r must take in to be a region.
func (f *Func) intruders(r Region, inside map[*ir.Block]bool) []*ir.Block {
	if inside[r.Entry] {
		return []*ir.Block{r.Entry}
	}
	var more []*ir.Block
	for _, b := range r.Blocks {
		for _, p := range f.Preds(b) {
			if p != r.Entry && !inside[p] {
				more = append(more, b, p)
			}
		}
	}
	// The exit may not lie in a loop that the region has a part of, nor beyond the loop around the entry.
	around, last := f.Loops.Of(r.Entry), f.Loops.Of(r.Exit)
	if f.Loops.Headed(r.Exit) != nil && last != around {
		last = last.Parent
	}
	if more == nil && last != around {
		more = append(more, r.Exit)
	}
	return more
}
