package cost

import (
	"math"
	"slices"
)

const (
	lineBytes = 64
	// streams is the number of rows that a prefetcher follows at once.
	streams = 16
)

// A refill is what a miss in one cache costs: cycles for each line, and more for each start of a
// run of lines, which no prefetcher foresees.
type refill struct{ line, start float64 }

func refills() [3]refill { return [3]refill{{2, 3}, {2.5, 12}, {7, 40}} }

// An area is the memory that an access covers.
type area struct {
	lines, rows, elements float64
}

// area returns what r, with the accesses that move in parallel, covers in one run of the loop at
// a level. Lanes in step further out count as inside.
func (l *leaf) area(r *Ref, from int) area {
	var extents [MaxLoops]float64
	for i, at := range l.levels {
		if at.lead >= 0 && i >= from {
			extents[at.lead] = max(extents[at.lead], at.extent)
		} else if at.lead >= 0 && at.lanes() > 1 {
			extents[at.lead] = min(at.extent, at.lanes())
		}
	}
	a := area{rows: 1, lines: 1, elements: 1}
	for d, coefs := range r.Coefs {
		spread := l.spread(r, d)
		span, count := 1+spread, 1+spread
		for c, coef := range coefs {
			if coef != 0 && extents[c] > 1 {
				span += math.Abs(float64(coef)) * (extents[c] - 1)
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
	return a
}

// spread returns how far apart the accesses that move in parallel with r lie in one subscript.
func (l *leaf) spread(r *Ref, d int) float64 {
	low, high := r.Offsets[d], r.Offsets[d]
	for _, other := range l.Refs {
		if other != r && other.parallelTo(r) {
			low, high = min(low, other.Offsets[d]), max(high, other.Offsets[d])
		}
	}
	return float64(min(high-low, streams))
}

// leads reports whether r is the first of the leaf's accesses that move in parallel.
func (l *leaf) leads(r *Ref) bool { return l.Refs[slices.IndexFunc(l.Refs, r.parallelTo)] == r }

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
		for _, other := range peer.Refs {
			if other.Array != r.Array || !peer.leads(other) || peer == l && other != r && from > 0 {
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

// iterationBytes returns the memory that one iteration of the loop at a level touches.
func (p *pricing) iterationBytes(l *leaf, level int) float64 {
	node := l.levels[level].node
	if node.bytes > 0 {
		return node.bytes
	}
	node.bytes = 1
	for _, peer := range node.leaves {
		for _, r := range peer.Refs {
			if !peer.leads(r) {
				continue
			}
			lines, sharers := p.lines(peer, r, level+1, node.leaves)
			if a := peer.area(r, level+1); peer.packedAt(r) < 0 && a.rows > streams && a.lines < 4*a.rows {
				// Short pieces of many rows crowd into some sets of a cache.
				lines *= 2
			}
			node.bytes += lines / sharers * lineBytes
		}
	}
	return node.bytes
}

// memory returns the cycles that one instance waits for the caches. Each cache keeps the reuse
// across a loop if one iteration of it fits.
func (p *pricing) memory(l *leaf) float64 {
	cycles, from := 0.0, len(l.levels)
	for cache, refill := range refills() {
		for from > 0 && p.iterationBytes(l, from-1) <= 0.85*float64(p.Caches[cache]) {
			from--
		}
		peers := p.leaves
		if from > 0 {
			peers = l.levels[from-1].node.leaves[:0]
			if from < len(l.levels) {
				peers = l.levels[from].node.leaves
			}
		}
		for _, r := range l.Refs {
			if owner, temporary := p.owners[r.Array]; !l.leads(r) || temporary && from <= owner && p.fits(l, r, owner, cache) {
				continue
			}
			lines, sharers := p.lines(l, r, from, peers)
			perLine := refill.line + refill.start/l.run(r)
			if slices.ContainsFunc(l.Refs, func(other *Ref) bool { return other.Write && other.parallelTo(r) }) {
				perLine += refill.line / 2
			}
			cycles += lines / sharers * perLine / l.within(max(from, p.owners[r.Array]))
		}
	}
	return cycles
}

func (p *pricing) fits(l *leaf, r *Ref, from, cache int) bool {
	return l.area(r, from).lines*lineBytes <= float64(p.Caches[cache])/2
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
		if run = max(run, a.lines/a.rows); a.rows > streams {
			break
		}
	}
	return min(run, long)
}

// packing returns one instance's share of the cycles that the copies to buffers take.
func (p *pricing) packing(l *leaf) float64 {
	const perCopy = 60
	cycles := 0.0
	for _, r := range l.Refs {
		if at := l.packedAt(r); at >= 0 {
			perElement := 1.2
			if slices.ContainsFunc(l.levels, func(at level) bool { return at.Vector > 1 && r.Step(at.lead) == r.Bytes }) {
				perElement = 0.08 * r.Bytes
			}
			cycles += (perCopy + perElement*l.area(r, at).elements) / l.within(at)
		}
	}
	return cycles
}
