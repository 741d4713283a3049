package search

import (
	"math/bits"
	"slices"
)

// A block is the iterations that go through the core in step, with their results in registers: rows
// copies along one parallel axis, each of vectors vectors along another. Either axis may be nil.
//
//	for i, j                          for i by rows, j by vectors·lanes
//	  for k                  ==>        for k
//	    C[i][j] += A[i][k]*B[k][j]        the whole block of C
type block struct {
	down, across         *axis
	rows, vectors, lanes int
}

func (b block) columns() int64 { return int64(b.lanes * b.vectors) }

// registerBlocked returns the best draft with the core innermost.
func (k *kernel) registerBlocked() *draft {
	c := k.choose()
	for _, b := range k.blocks() {
		// Smaller blocks come first, and win ties.
		const gain = 1.01
		rest := k.others(b.down, b.across)
		c.offerTransposed(k.blocked(k.startFor(b), b, rest...), gain)
		if b.across == nil || len(k.parallel) == 1 {
			continue
		}
		d := k.startFor(b)
		c.offer(k.blocked(d, b, slices.Insert(rest, 0, d.tile(k.name(b.across), b.columns()))...), gain)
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
	return c.draft
}

func (k *kernel) startFor(b block) *draft {
	if b.lanes > 1 {
		return k.along(b.across)
	}
	return k.aligned.clone()
}

// blocked finishes a draft with some loops around the block.
func (k *kernel) blocked(d *draft, b block, outer ...string) *draft {
	var down, across string
	if b.down != nil {
		down = k.name(b.down)
	}
	if b.across != nil {
		across = k.name(b.across)
	}
	return d.order(append(slices.Clip(outer), down, across)...).vectorize(across, b.lanes).jam(down, b.rows).jam(across, b.vectors)
}

// blocks lists the register blocks worth pricing.
func (k *kernel) blocks() []block {
	var blocks []block
	add := func(b block) {
		if k.fits(b.rows * b.vectors) {
			blocks = append(blocks, b)
		}
	}
	shapes := [][2]int{{2, 2}, {4, 1}, {8, 1}, {4, 2}, {6, 2}}
	if k.costs.Registers > 16 {
		shapes = append(shapes, [2]int{4, 4}, [2]int{12, 2}, [2]int{6, 4})
	}
	if k.g.heaviest().box.Gate != nil {
		// Each row has a gate of its own.
		shapes = [][2]int{{1, 4}, {1, 8}, {1, 12}}
	}
	for _, x := range slices.Backward(k.parallel) {
		for _, rows := range []int{2, 4, 8} {
			add(block{down: x, rows: rows, vectors: 1})
		}
		if k.lanes < 2 {
			for _, y := range k.parallel {
				if y != x {
					add(block{y, x, 4, 2, 1})
				}
			}
			continue
		}
		for _, vectors := range []int{1, 2, 4, 8} {
			add(block{across: x, rows: 1, vectors: vectors, lanes: k.lanes})
		}
		if k.g.heaviest().box.Skips {
			add(block{across: x, rows: 1, vectors: 1, lanes: min(4*k.lanes, k.costs.VectorBytes)})
		}
		for _, y := range k.parallel {
			for _, shape := range shapes {
				if y != x && k.reusedAlong(y) {
					add(block{y, x, shape[0], shape[1], k.lanes})
				}
			}
		}
	}
	return blocks
}

// cacheBlocked tiles a register block for the caches. A panel of the operands that run across
// stays in the first cache while a block of those that run down passes by from the second; all
// panels together stay in the third. The reads that are given are packed.
func (k *kernel) cacheBlocked(b block, across, down []operand) *draft {
	d, streams := k.startFor(b), k.operands(b.across, b.down)
	depth, panelBytes := k.panel(b, int64(max(len(streams), 1)))
	fitting := func(bytes, unit int64) int64 { return powerOfTwo(min(bytes/panelBytes, 4096)/unit) * unit }

	var outside, inside []string
	for _, x := range k.parallel {
		switch {
		case x == b.down || x == b.across:
		case slices.ContainsFunc(streams, func(o operand) bool { return o.ref.Uses.Has(x.coords[o.st.index]) }):
			outside = append(outside, k.name(x))
		default:
			inside = append(inside, k.name(x))
		}
	}
	rows, columns := k.name(b.down), k.name(b.across)
	outside = append(outside, d.tileIfLong(columns, fitting(k.costs.Caches[2]/2, b.columns())), d.tileIfLong(k.coreNames()[0], depth))
	if tiles := d.tileIfLong(rows, fitting(k.costs.Caches[1]*3/8, int64(b.rows))); tiles != "" {
		inside = append(inside, tiles)
	}
	panels := d.tile(columns, b.columns())
	if inside = append(inside, panels); len(down) > 0 {
		inside = append(inside, d.tile(rows, int64(b.rows)))
	}
	k.blocked(d, b, slices.Concat(outside, inside)...)
	d.pack(down, panels)
	d.pack(across, inside[0])
	return d
}

// panel returns how many iterations of the core's first loop a panel covers, and the bytes of one of its columns.
func (k *kernel) panel(b block, streams int64) (depth, bytes int64) {
	element := int64(8)
	if k.lanes > 0 {
		element = int64(k.costs.VectorBytes / k.lanes)
	}
	// terms is how many iterations of the whole core it covers, and inner those in one of the first loop.
	first := k.costs.Caches[0]
	terms, inner := max(first*3/4/((b.columns()+int64(b.rows))*element*streams), min(first/256, 128), 2), 1.0
	if k.costs.PanelsInSecondCache(element) {
		const longPanel = 256
		terms = max(terms, longPanel/streams)
	}
	for _, l := range k.core[1:] {
		inner *= max(k.extent(coordsOf(l)), 1)
	}
	depth = powerOfTwo(int64(float64(terms) / inner))
	if half := depth / 2; float64(depth+half)*inner <= float64(terms) {
		depth += half
	}
	covered := float64(depth)
	if extent, certain := k.reach(coordsOf(k.core[0])); certain {
		covered = min(covered, max(extent, 1))
	}
	return depth, int64(covered*inner) * element * streams
}

// powerOfTwo rounds n down. Tiles of such sizes nest evenly, which keeps their bounds simple.
func powerOfTwo(n int64) int64 { return 1 << (bits.Len64(uint64(max(n, 1))) - 1) }
