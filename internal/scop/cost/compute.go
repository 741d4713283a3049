package cost

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// TinyLoop is the most iterations of a loop with constant bounds that LLVM unrolls in full.
const TinyLoop = 8

// A body is a leaf as the processor sees it: copies of the statement in an innermost loop.
type body struct {
	*leaf
	// inner is the level of the innermost loop that is left after unrolling, or -1.
	inner int
	// copies are the copies of the code for each coordinate, by jamming or unrolling.
	copies [MaxLoops]float64
	// vector is the coordinate in the lanes, or -1, and width their number.
	vector int
	width  float64
	// registers is how many a vector takes.
	registers float64
	// byLLVM says that the vectors are left for LLVM to make.
	byLLVM bool
	// remainder is that of the vector's loop if it is ordered.
	remainder Remainder
	// masks and owners are those of the pricing.
	masks  bool
	owners map[*scop.Array]int
}

// countInstructions counts what the leaf asks of the core, with its data in the first cache.
func (p *pricing) countInstructions(l *leaf, counts *Counts) {
	b := p.newBody(l)
	each, iterations := p.iteration(b), l.instances/(b.width*b.copiesOf(^looptree.Coords(0)))
	if b.inner >= 0 {
		at := l.levels[b.inner]
		trips := max(at.trips()/at.lanes(), 1)
		if b.byLLVM {
			trips = max(trips/b.width, 1)
		} else {
			// Chains of consecutive short loops overlap.
			each[Chain] = b.chain(at) * trips / (trips + 8) * b.share()
		}
		// LLVM unrolls the few vectors of a loop of known length, which then has no start and no end.
		if !b.byLLVM || !b.Exact.Has(b.vector) || trips > 2 {
			p.countEntry(b, &each, 1/trips)
		}
		iterations /= b.utilization()
		counts[LoneLane] += l.instances * b.ramps()
	}
	if l.Gate != nil && !b.sparesGate() {
		// If most gates are closed, the original skips whole rows.
		counts[LoneLane] += l.instances
	}
	// Only some of the loops of consecutive instances overlap.
	each[Chain] += 0.7 * (b.boxedChain + b.maskChain())
	if b.boxedVectors && b.width == 1 {
		iterations /= boxedTrips / 2
	}
	for f, n := range each {
		counts[f] += n * iterations * b.waiting()
	}
}

// sparesGate reports whether the gate is tested ahead of the innermost loop, or for many of its iterations at once.
func (b *body) sparesGate() bool {
	last := b.levels[len(b.levels)-1]
	step := b.Gate.Step(last.coord)
	return (step == 0 || step == 1) && !last.Ordered &&
		!slices.ContainsFunc(b.levels, func(at level) bool { return at.Lanes() > 1 && b.Gate.Uses.Has(at.coord) }) &&
		!slices.ContainsFunc(last.node.leaves, func(peer *leaf) bool { return peer.Gate == nil || peer.Gate.Array != b.Gate.Array })
}

// ramps returns the share of the instances that run alone, because the bounds of the innermost loop
// differ among the lanes of a vector, or among the copies in a loop as short as a window.
func (b *body) ramps() float64 {
	inner := b.levels[b.inner]
	if b.remainder.Wave != nil && inner.Lanes() == 1 {
		return b.waveRamps()
	}
	if b.vector < 0 || b.byLLVM || b.interior || inner.Lanes() > 1 || b.Exact.Has(inner.coord) {
		return 0
	}
	if !b.Tied[b.vector].Has(inner.coord) {
		if b.extents[inner.coord] <= 2*TinyLoop && b.copiesOf(b.Tied[inner.coord]) > 1 {
			return 1 / b.width
		}
		return 0
	}
	return min(b.width*b.copies[b.vector]/b.extents[inner.coord], 1)
}

func (p *pricing) newBody(l *leaf) *body {
	b := &body{leaf: l, inner: -1, vector: -1, width: 1, masks: p.Masks, owners: p.owners}
	for c := range b.copies {
		b.copies[c] = 1
	}
	for i, at := range slices.Backward(l.levels) {
		switch {
		case at.coord < 0 || at.Tile > 0:
		case at.Lanes() > 1:
			if b.copies[at.coord] = float64(max(at.Jam, 1)); at.Vector > 1 {
				// A long vector takes several registers.
				b.vector, b.width = at.coord, float64(min(at.Vector, max(p.VectorBytes/max(l.LaneBytes, 1), 2)))
				b.registers = float64(at.Vector) / b.width
				b.copies[at.coord] *= b.registers
			}
			if at.Ordered && !at.Parallel {
				if b.remainder = p.remainderOf(at); !at.holdsRows(i) {
					b.remainder.Wave = nil
				}
			}
			if b.inner < 0 && at.extent > at.lanes() {
				b.inner = i
			}
		case b.inner < 0 && l.Exact.Has(at.coord) && at.extent <= TinyLoop:
			b.copies[at.coord] = at.extent
		case b.inner < 0 && at.extent > 1:
			b.inner = i
		}
	}
	if b.inner >= 0 && !slices.ContainsFunc(l.levels, func(at level) bool { return at.Lanes() > 1 }) {
		p.leaveToLLVM(b)
	}
	return b
}

// leaveToLLVM vectorizes the innermost loop if LLVM would.
func (p *pricing) leaveToLLVM(b *body) {
	at := b.levels[b.inner]
	widest := 1
	for _, peer := range at.node.leaves {
		if peer.LaneBytes == 0 || !peer.Plain || peer.SetsErrno || peer.within(b.inner+1) > TinyLoop*TinyLoop {
			return
		}
		// Vectors keep a dependence that runs forward in the body, as from the read of a[i+1] to the write of a[i].
		if !at.Parallel && p.carries(at, peer) {
			return
		}
		// Near the ends of a row, a window skips some of its taps.
		if coord := at.Rows[peer.statement].Coord; coord >= 0 && !peer.Exact.Has(coord) && peer.Tied[coord]&peer.Exact != 0 && !peer.interior {
			return
		}
		widest = max(widest, peer.LaneBytes)
	}
	scalar := p.estimate(b)
	vector := *b
	vector.vector, vector.width, vector.byLLVM = at.coord, float64(min(p.VectorBytes, 32)/widest), true
	if b.Reorderable && !at.Parallel && !slices.ContainsFunc(b.Refs, func(r *Ref) bool { return r.Uses.Has(at.coord) && r.Bytes > 2 }) {
		// Sums over narrow integers have instructions that take two or more terms in a lane.
		vector.width *= 2
	}
	// A loop of known length needs no code for what is left over, and gets vectors that are as short as it is.
	if b.Exact.Has(at.coord) {
		vector.width = min(vector.width, math.Exp2(math.Floor(math.Log2(at.extent))))
	}
	if (at.extent >= 2*vector.width || b.Exact.Has(at.coord)) && p.estimate(&vector)/vector.width < scalar {
		*b = vector
	}
}

// carries reports whether a loop that is not parallel hands on more in a leaf than LLVM can reorder.
func (p *pricing) carries(at level, l *leaf) bool {
	switch {
	case at.Source == nil || at.coord < 0:
		return !l.Reorderable
	case !l.Reorderable:
		return len(p.remainderOf(at).Ordered) > 0
	}
	return slices.ContainsFunc(l.Refs, func(r *Ref) bool {
		return !r.Write && !slices.Contains(l.Updates, r.instr) && slices.ContainsFunc(l.Refs, func(w *Ref) bool { return w.Write && w.Array == r.Array }) &&
			p.remainderOf(at).Ordered[r.instr]
	})
}

// share returns the leaf's part of what the innermost loop costs as a whole.
func (b *body) share() float64 {
	all := 0.0
	for _, l := range b.levels[b.inner].node.leaves {
		all += l.instances
	}
	return b.instances / all
}

func (b *body) copiesOf(uses looptree.Coords) float64 {
	n := 1.0
	for c, copies := range b.copies {
		if uses.Has(c) {
			n *= copies
		}
	}
	return n
}

// moves reports whether something that depends on uses changes in the innermost loop.
func (b *body) moves(uses looptree.Coords) bool {
	return b.inner < 0 || uses.Has(b.levels[b.inner].coord)
}

// scalar reports whether r is a temporary that storage reduces to a register.
func (p *pricing) scalar(b *body, r *Ref) bool {
	owner, temporary := p.owners[r.Array]
	return len(r.Coefs) == 0 || temporary && !slices.ContainsFunc(b.levels[owner:], func(at level) bool { return r.Uses.Has(at.coord) })
}

// transfers returns the loads or stores that r needs for all copies, and the shuffles besides.
func (b *body) transfers(r *Ref) (memory, shuffles float64) {
	n := b.copiesOf(r.Uses) * b.unshared(r) * r.repeats
	if memory, shuffles, special := b.laneTransfers(r, n); special && b.packedAt(r) < 0 {
		return memory, shuffles
	}
	switch step := r.Step(b.vector); {
	case b.packedAt(r) >= 0:
		return n, 0
	case r.Uneven.Has(b.vector) || r.Clamped.Has(b.vector) && !b.interior:
		// Each lane works out its own address.
		return n * b.width, 4 * n * b.width
	case b.vector < 0 && r.Clamped != 0 && !b.interior:
		return n, 2 * n
	case step == r.Bytes && r.spread != nil && r.spread[len(r.spread)-1] > 0:
		// Neighbours in a row cannot all be aligned, and a vector that straddles two lines counts twice.
		return n * (1 + (b.width-1)*r.Bytes/lineBytes), 0
	case step <= r.Bytes:
		return n, 0
	case b.byLLVM && step <= MaxInterleaved*r.Bytes && (!r.Write || b.fillsGaps(r, step)):
		return n, 1.5 * n
	case !r.Write && step <= MaxInterleaved*r.Bytes:
		return n * step / r.Bytes, n * step / r.Bytes
	}
	return n * b.width, 1.3 * n * b.width
}

// unshared returns the share of the copies of r that no other access loads as well.
func (b *body) unshared(r *Ref) float64 {
	for _, at := range b.levels {
		if at.Jam > 1 && at.Vector <= 1 && r.spread != nil {
			if lag := b.Lag(r, at.coord); lag > 0 {
				return min(float64(lag)/float64(at.Jam), 1)
			}
		}
	}
	return 1
}

// fillsGaps reports whether the stores of the loop together write all that lies between those of r.
func (b *body) fillsGaps(r *Ref, step float64) bool {
	bytes := 0.0
	for _, l := range b.levels[b.inner].node.leaves {
		for _, w := range l.Refs {
			if w.Write && w.Array.Base == r.Array.Base {
				bytes += w.Bytes * l.within(b.inner+1)
			}
		}
	}
	return bytes >= step
}

// estimate returns the cycles of one iteration as a compiler reckons them, whatever they really are.
func (p *pricing) estimate(b *body) float64 { return Nominal().Cycles([]Counts{p.iteration(b)}) }

// iteration returns the instructions of one iteration of the innermost loop.
func (p *pricing) iteration(b *body) Counts {
	var loads, stores, arithmetic, held, widest float64
	for _, r := range b.Refs {
		memory, shuffles := b.transfers(r)
		switch {
		case !b.moves(r.Uses) || p.scalar(b, r):
			if r.Write {
				held += b.copiesOf(r.Uses)
			}
			continue
		case r.Write:
			stores += memory
		default:
			loads += memory
			if n := b.copiesOf(r.Uses); n < b.copiesOf(^looptree.Coords(0)) && (widest == 0 || n < widest) {
				widest = n
			}
		}
		arithmetic += shuffles
	}
	for _, o := range b.ops {
		if b.moves(o.uses) && !b.isPacked(o) {
			arithmetic += b.opCycles(o) * b.copiesOf(o.uses)
		}
	}
	arithmetic += b.control() * b.copiesOf(^looptree.Coords(0))
	// Besides the results, one operand's copies stay in registers while the other's pass through.
	spare := 1.0
	if len(b.ops) > 2 || !p.Masks {
		spare++
	}
	spilled := max(held+widest+spare-float64(p.Registers), 0)
	loads, stores = loads+spilled+b.Reloads, stores+spilled
	const loopControl = 1.5
	return Counts{
		Load: loads, Store: stores, Arithmetic: arithmetic, Instruction: loads + stores + arithmetic + loopControl,
		Transfer: loads + stores, Spill: spilled,
	}
}

func (b *body) isPacked(o op) bool {
	return slices.ContainsFunc(b.Refs, func(r *Ref) bool { return r.Uses == o.uses && b.packedAt(r) >= 0 })
}

// chain returns the cycles that an iteration of the innermost loop waits for the one before.
func (b *body) chain(at level) float64 {
	const forwarding = 6
	if at.Parallel || at.Ordered && b.remainder.Selects {
		return 0
	}
	if b.remainder.Wave != nil {
		return b.waveChain()
	}
	if at.node.hasChain {
		return at.node.chain
	}
	longest, written := 0.0, map[*scop.Array]bool{}
	for _, l := range at.node.leaves {
		for _, r := range l.Refs {
			written[r.Array] = written[r.Array] || r.Write
		}
	}
	for _, l := range at.node.leaves {
		for _, r := range l.Refs {
			switch coord := at.Rows[l.statement].Coord; {
			case r.Write || !written[r.Array] || at.Ordered && !b.remainder.Ordered[r.instr]:
			case !r.Uses.Has(coord):
				longest = max(longest, r.latency*l.within(b.inner+1))
			case slices.ContainsFunc(l.Refs, func(w *Ref) bool { return w.Write && w.precedesAlong(r, coord) }):
				longest = max(longest, r.latency+forwarding*min(b.copiesOf(^looptree.Coords(0))-1, 1))
			}
		}
	}
	at.node.chain, at.node.hasChain = longest*at.lanes(), true
	return at.node.chain
}

// precedesAlong reports whether other reads what r touched some steps of coordinate c earlier.
func (r *Ref) precedesAlong(other *Ref, c int) bool {
	if !r.parallelTo(other) {
		return false
	}
	ahead := false
	for d, coefs := range r.Coefs {
		distance := r.Offsets[d] - other.Offsets[d]
		if distance != 0 && distance*coefs[c] <= 0 {
			return false
		}
		ahead = ahead || distance != 0
	}
	return ahead
}

// countEntry counts a share of what it takes to start and end the innermost loop.
func (p *pricing) countEntry(b *body, counts *Counts, share float64) {
	counts[LoopEntry] += share * b.share()
	if b.byLLVM && !b.Exact.Has(b.vector) {
		counts[VectorEntry] += share * (10 + b.width)
	}
	for _, r := range b.Refs {
		if b.moves(r.Uses) || p.scalar(b, r) {
			continue
		}
		// The element stays in its register across further loops that do not move it.
		stays := 1.0
		for _, at := range slices.Backward(b.levels[:b.inner]) {
			if r.Uses.Has(at.coord) || at.Lanes() > 1 {
				break
			}
			stays *= at.trips()
		}
		memory, _ := b.transfers(r)
		counts[HeldTransfer] += share * memory / stays
	}
}

// utilization returns the share of the lanes that work, counting those left over as half as fast.
func (b *body) utilization() float64 {
	share := 1.0
	for _, at := range b.levels {
		lanes := at.lanes()
		if lanes == 1 || at.coord < 0 {
			continue
		}
		width := float64(max(at.Vector, 1))
		used := func(total, over float64) float64 {
			return total / (total - over + min(2, lanes/width)*math.Ceil(over/width)*width)
		}
		whole := max(b.extents[at.coord], 1)
		if b.Exact.Has(at.coord) || b.Even.Has(at.coord) || whole < lanes {
			share *= used(whole, math.Mod(whole, lanes))
		} else {
			share *= used(whole, lanes/2)
		}
		if at.extent < whole {
			share *= used(at.extent, math.Mod(at.extent, lanes))
		}
	}
	return share
}
