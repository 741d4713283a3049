package cost

import (
	"math"
	"math/bits"
	"slices"
)

const (
	lineBytes = 64
	// Streams is the number of rows that a prefetcher follows at once.
	Streams = 16
)

// An area is the memory that an access covers.
type area struct {
	lines, rows, elements float64
}

// area returns what r, with the accesses that move in parallel, covers in one run of the loop at
// a level.
func (l *leaf) area(r *Ref, from int) area {
	extents := &l.boxes[from]
	a := area{rows: 1, lines: 1, elements: 1}
	for d := range r.Coefs {
		coefs := &r.Coefs[d]
		spread := r.spread[d]
		span, count := 1+spread, 1+spread
		for uses := uint(r.Uses); uses != 0; uses &= uses - 1 {
			if c := bits.TrailingZeros(uses); coefs[c] != 0 && extents[c] > 1 {
				span += math.Abs(float64(coefs[c])) * (extents[c] - 1)
				count *= extents[c]
			}
		}
		count = min(count, span)
		if a.elements *= count; d < len(r.Coefs)-1 {
			a.rows *= count
		} else {
			a.lines = a.rows * min(count, 1+(span-1)*r.Pitch/lineBytes)
		}
	}
	// A diagonal moves several subscripts at once, and so leaves most of their box untouched.
	points := 1.0
	for uses := uint(r.Uses); uses != 0; uses &= uses - 1 {
		points *= max(extents[bits.TrailingZeros(uses)], 1)
	}
	for _, spread := range r.spread {
		points *= 1 + spread
	}
	return area{min(a.lines, points), min(a.rows, points), min(a.elements, points)}
}

// lines returns the cache lines of r in one run of the loop at a level, and how many accesses
// of the leaves in that loop bring in the same ones.
func (p *pricing) lines(l *leaf, r *Ref, from int, peers []*leaf) (lines, sharers float64) {
	if owner, temporary := p.owners[r.Array]; temporary {
		from = max(from, owner)
	}
	a := l.area(r, from)
	if at := l.packedAt(r); at >= 0 && from >= at {
		return a.elements * r.Bytes / lineBytes, 1
	}
	for _, peer := range peers {
		for _, other := range peer.streams {
			if other.Array != r.Array || peer == l && other != r && from > 0 {
				continue
			}
			if theirs := peer.area(other, min(from, len(peer.levels))); other == r || similar(theirs.lines, a.lines) && similar(theirs.rows, a.rows) {
				sharers++
			}
		}
	}
	return a.lines, max(sharers, 1)
}

func similar(x, y float64) bool { return x < 3.5*y && y < 3.5*x }

// bytesOf returns the memory that the leaves of a scope touch in one run of their loops at a level.
func (p *pricing) bytesOf(node *scope, from int) float64 {
	if node.bytes > 0 {
		return node.bytes
	}
	node.bytes = 1
	for _, l := range node.leaves {
		for _, r := range l.streams {
			lines, sharers := p.lines(l, r, from, node.leaves)
			if a := l.area(r, from); a.rows > Streams && a.lines < 4*a.rows && l.packedAt(r) < 0 {
				// Short pieces of many rows crowd into some sets of a cache.
				lines *= 2
			}
			node.bytes += lines / sharers * lineBytes
		}
	}
	return node.bytes
}

// countMisses counts the lines that each cache has to fetch. A cache keeps the reuse
// across a loop if one iteration of it fits. What fits as a whole is taken to be there already.
func (p *pricing) countMisses(l *leaf, counts *Counts) {
	from := len(l.levels)
	for cache := range Feature(len(p.Caches)) {
		room := 0.85 * float64(p.Caches[cache])
		for from > 0 && p.bytesOf(l.levels[from-1].node, from) <= room {
			from--
		}
		if from == 0 && p.sizes != nil && p.bytesOf(&p.scope, 0) <= room {
			break
		}
		var peers []*leaf
		if from < len(l.levels) {
			peers = l.levels[from].node.leaves
		}
		for _, r := range l.streams {
			owner, temporary := p.owners[r.Array]
			if temporary && from <= owner && l.area(r, owner).lines*lineBytes <= room/2 {
				continue
			}
			lines, sharers := p.lines(l, r, from, peers)
			lines *= l.instances / sharers / l.covered(max(from, owner))
			if r.stored {
				counts[WriteBack1+cache] += lines
			} else if cache == 0 && l.packedAt(r) >= 0 && p.PanelsInSecondCache(int64(r.Bytes)) {
				lines /= 8 // most of the wait hides behind the arithmetic
			}
			counts[Line1+cache] += lines
			counts[Run1+cache] += lines / l.run(r)
		}
	}
}

// covered returns the instances that an area is for: one run of a loop, in all lanes.
func (l *leaf) covered(from int) float64 {
	n := l.within(from)
	for _, at := range l.levels[:from] {
		n *= min(at.trips(), at.lanes())
	}
	return n
}

// run returns how many lines r reads in a row before it has jumped among too many others.
func (l *leaf) run(r *Ref) float64 {
	const long = 64
	if l.packedAt(r) >= 0 {
		return long
	}
	run := 1.0
	for from := len(l.levels); from >= 0; from-- {
		a := l.area(r, from)
		// One more row is that beside a stencil's, which has just been read.
		if run = max(run, a.lines/a.rows); a.rows > Streams+1 {
			break
		}
	}
	return min(run, long)
}

// countPacking counts the copies to buffers.
func (p *pricing) countPacking(l *leaf, counts *Counts) {
	for _, r := range l.Refs {
		at := l.packedAt(r)
		if at < 0 {
			continue
		}
		copies, elements := l.instances/l.within(at), l.area(r, at).elements
		counts[Pack] += copies
		if slices.ContainsFunc(l.levels, func(at level) bool { return at.Vector > 1 && r.Step(at.coord) == r.Bytes }) {
			counts[PackedByte] += copies * elements * r.Bytes
		} else {
			counts[PackedElement] += copies * elements
		}
	}
}
