package schedule

import (
	"math/bits"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// A block is the iterations that go through the core in step: rows copies along one parallel
// axis, each of vectors vectors along another. Either axis may be nil.
type block struct {
	down, across  *axis
	rows, vectors int
	width         int
}

func (b block) loops() []*cost.Loop {
	var loops []*cost.Loop
	if b.down != nil {
		loops = append(loops, inLanes(b.down.loop(), 0, b.rows))
	}
	if b.across != nil {
		loops = append(loops, inLanes(b.across.loop(), b.width, b.vectors))
	}
	return loops
}

// registerBlocked returns the best plan with the core innermost, and its results in registers.
func (k *kernel) registerBlocked() *cost.Nest {
	c := k.choose()
	for _, b := range k.blocks() {
		// Smaller blocks come first, and win ties.
		const gain = 1.01
		rest := k.others(b.down, b.across)
		c.offer(cost.Around(k.core, slices.Concat(rest, b.loops())...), gain)
		if b.across == nil || len(k.parallel) == 1 {
			continue
		}
		c.offer(cost.Around(k.core, slices.Concat([]*cost.Loop{b.across.tiles(int64(b.width * b.vectors))}, rest, b.loops())...), gain)
		if k.perfect && b.down != nil {
			across, down := k.operands(b.across, b.down), k.operands(b.down, b.across)
			c.offer(k.cacheBlocked(b, nil, nil), gain)
			if len(across) > 0 {
				c.offer(k.cacheBlocked(b, across, nil), gain)
			}
			if len(down) > 0 {
				c.offer(k.cacheBlocked(b, across, down), gain)
			}
		}
	}
	return c.best
}

// blocks lists the register blocks worth pricing.
func (k *kernel) blocks() []block {
	var blocks []block
	add := func(b block) {
		if n := b.rows * b.vectors; n*k.size <= maxCode && (n == 1 || k.mayJam) {
			blocks = append(blocks, b)
		}
	}
	shapes := [][2]int{{2, 2}, {4, 1}, {8, 1}, {4, 2}, {6, 2}}
	if k.target.Registers > 16 {
		shapes = append(shapes, [2]int{4, 4}, [2]int{12, 2}, [2]int{6, 4})
	}
	for _, x := range slices.Backward(k.parallel) {
		for _, rows := range []int{2, 4, 8} {
			add(block{down: x, rows: rows, vectors: 1})
		}
		if k.width < 2 {
			for _, y := range k.parallel {
				if y != x {
					add(block{y, x, 4, 2, 1})
				}
			}
			continue
		}
		for _, vectors := range []int{1, 2, 4, 8} {
			add(block{across: x, rows: 1, vectors: vectors, width: k.width})
		}
		for _, y := range k.parallel {
			for _, shape := range shapes {
				if y != x && k.reusedAlong(y) {
					add(block{y, x, shape[0], shape[1], k.width})
				}
			}
		}
	}
	return blocks
}

// reusedAlong reports whether some read is the same for several values of x.
func (k *kernel) reusedAlong(x *axis) bool {
	return slices.ContainsFunc(k.g.parts, func(part *part) bool {
		return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool { return r.Uses != 0 && !r.Uses.Has(x.leads[part.index]) })
	})
}

// cacheBlocked tiles a register block for the caches. A panel of the operands that run across
// stays in the first cache while a block of those that run down passes by from the second; all
// panels together stay in the third. The reads that are given are packed.
func (k *kernel) cacheBlocked(b block, across, down []*cost.Ref) *cost.Nest {
	columns, rows := int64(b.width*b.vectors), int64(b.rows)
	element := int64(k.target.VectorBytes / max(k.width, 1))
	if k.width == 0 {
		element = 8
	}
	// terms is how many iterations of the core a panel covers, and inner those in one of its first loop.
	streams := int64(max(len(k.operands(b.across, b.down)), 1))
	terms, inner := max(k.target.Caches[0]*3/4/((columns+rows)*element*streams), min(k.target.Caches[0]/256, 128), 2), 1.0
	if k.target.PanelsInSecondCache(element) {
		const longPanel = 256
		terms = max(terms, longPanel/streams)
	}
	for _, l := range k.loops[1:] {
		extent, _ := k.reach(k.g, l.Leads, k.v)
		inner *= max(extent, 1)
	}
	depth := powerOfTwo(int64(float64(terms) / inner))
	if half := depth / 2; float64(depth+half)*inner <= float64(terms) {
		depth += half
	}
	if extent, certain := k.reach(k.g, k.loops[0].Leads, k.v); certain {
		terms = int64(min(float64(depth), max(extent, 1)) * inner)
	} else {
		terms = int64(float64(depth) * inner)
	}
	fitting := func(bytes, unit int64) int64 {
		return powerOfTwo(min(bytes/(terms*element*streams), 4096)/unit) * unit
	}

	var outside, inside []*cost.Loop
	for _, l := range k.others(b.down, b.across) {
		if k.movesAny(l, k.operands(b.across, b.down)) {
			outside = append(outside, l)
		} else {
			inside = append(inside, l)
		}
	}
	outside = slices.Concat(outside, k.tilesOf(b.across.loop(), fitting(k.target.Caches[2]/2, columns)), k.tilesOf(k.loops[0], depth))
	inside = append(inside, k.tilesOf(b.down.loop(), fitting(k.target.Caches[1]*3/8, rows))...)
	panels := []*cost.Loop{b.across.tiles(columns)}
	if len(down) > 0 {
		panels[0].Pack, panels = down, append(panels, b.down.tiles(rows))
	}
	inside = append(inside, panels...)
	inside[0].Pack = slices.Concat(inside[0].Pack, across)
	return cost.Around(k.core, slices.Concat(outside, inside, b.loops())...)
}

// powerOfTwo rounds n down. Tiles of such sizes nest evenly, which keeps their bounds simple.
func powerOfTwo(n int64) int64 { return 1 << (bits.Len64(uint64(max(n, 1))) - 1) }

func (k *kernel) movesAny(l *cost.Loop, refs []*cost.Ref) bool {
	return slices.ContainsFunc(k.g.parts, func(part *part) bool {
		return slices.ContainsFunc(part.work.Refs, func(r *cost.Ref) bool { return slices.Contains(refs, r) && r.Uses.Has(l.Leads[part.index]) })
	})
}

// operands returns the reads that move with x and with the core but not with y, and can be packed.
func (k *kernel) operands(x, y *axis) []*cost.Ref {
	var refs []*cost.Ref
	for _, part := range k.g.parts {
		for _, r := range part.work.Refs {
			inCore := slices.ContainsFunc(k.loops, func(l *cost.Loop) bool { return r.Uses.Has(l.Leads[part.index]) })
			if inCore && r.Uses.Has(x.leads[part.index]) && !r.Uses.Has(y.leads[part.index]) && !slices.Contains(refs, r) && k.packable(part.origin, r) {
				refs = append(refs, r)
			}
		}
	}
	return refs
}

// packable reports whether r always reads, and nothing in the group writes what it reads.
func (k *kernel) packable(o *origin, r *cost.Ref) bool {
	can, known := k.g.packable[r]
	if known {
		return can
	}
	access := o.Stmt.Accesses[r.Access]
	// A window, as in x[i+k], would be stored once for each of its places.
	can = !r.Write && access.Exact && access.Instr.Block == o.Stmt.Body.Blocks[0] && r.Array.Class != scop.Register &&
		!slices.ContainsFunc(r.Coefs, isSum) && !k.g.writesWhatIsRead(o, r.Access)
	k.g.packable[r] = can
	return can
}

func isSum(coefs [cost.MaxLoops]int64) bool {
	return len(slices.DeleteFunc(coefs[:], func(coef int64) bool { return coef == 0 })) > 1
}

func (g *group) writesWhatIsRead(o *origin, access int) bool {
	for _, reader := range g.parts {
		for _, read := range reader.touches {
			if reader.origin != o || read.Ref.Access != access {
				continue
			}
			for _, writer := range g.parts {
				for _, write := range writer.touches {
					if !read.MayConflict(write) {
						continue
					}
					pairs := read.SameCell(write).IntersectDomain(reader.domain).IntersectRange(writer.domain)
					for _, x := range g.outer {
						pairs = pairs.Intersect(x.together(o, writer.origin))
					}
					if !pairs.IsEmpty() {
						return true
					}
				}
			}
		}
	}
	return false
}
