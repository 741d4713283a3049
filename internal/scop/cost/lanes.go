package cost

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
)

// This file prices what only codegen can put into lanes: inner loops on data, gathers, calls, and loops with an
// ordered remainder.

const (
	// boxedTrips is the iterations that a loop inside a statement is taken to have.
	boxedTrips = 8
	// PieceBytes is the part of a vector within which processors shuffle most cheaply.
	PieceBytes = 16
	// branchCycles is what a branch on data costs on average, in the units of an op.
	branchCycles = 6
)

// A Remainder is what takes the lanes of an ordered loop one by one.
type Remainder struct {
	spmd.Ordered
	// Selects says that it only picks among values, so that a dry run in vectors mostly spares it.
	Selects bool
	// Wave, unless nil, takes the place of the remainder.
	Wave *spmd.Wave
}

// weighBlocks notes how often the blocks of st run, and how they part the lanes along each coordinate.
func (p *Profile) weighBlocks(st *scop.Stmt, along []*spmd.Divergence) {
	flow := along[0].Flow
	repeats := func(b *ir.Block) float64 {
		if spmd.IsSlowPath(b) {
			return 0
		}
		n := 1.0
		for l := flow.Loops.Of(b); l != nil; l = l.Parent {
			n *= boxedTrips
		}
		return n
	}
	for i := range p.ops {
		o := &p.ops[i]
		o.cycles, o.uses = o.cycles*repeats(o.instr.Block), 0
		for c, d := range along {
			if d.Varies(o.instr) {
				o.uses |= 1 << c
			}
		}
	}
	for _, r := range p.Refs {
		r.repeats = repeats(r.instr.Block)
		for c, d := range along {
			if d.Masked(r.instr.Block) {
				r.masked |= 1 << c
			}
		}
	}
	p.branching = 0
	for _, b := range flow.Blocks {
		branch, l := b.Terminator(), flow.Loops.Of(b)
		switch {
		case len(branch.Targets) < 2:
		case l != nil && !flow.Loops.Holds(l, flow.Join(b)):
			// Only the way out of a loop is hard to predict.
			p.branching += repeats(b) * (1 + 3.0*branchCycles/boxedTrips)
			for c, d := range along {
				if d.Varies(branch) {
					p.staggered |= 1 << c
				}
			}
		case slices.ContainsFunc(flow.Governed(b), spmd.IsSlowPath):
			p.branching += repeats(b) / 2
		default:
			p.branching += repeats(b) * branchCycles
		}
	}
	p.boxedVectors = slices.ContainsFunc(flow.Loops.All, readsRowOfIntegers)
	for in := range st.Body.Instrs {
		if in.Op == ir.Phi && flow.Loops.Headed(in.Block) != nil {
			p.boxedChain = max(p.boxedChain, repeats(in.Block)*latencyAround(st.Body, in))
		}
	}
}

// readsRowOfIntegers reports whether l is innermost, has no branch but its own, and loads values
// without adding up floating-point numbers.
func readsRowOfIntegers(l *cfg.Loop) bool {
	loads, branches := false, 0
	for _, b := range l.Blocks {
		loads = loads || slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Op == ir.Load })
		branches += len(b.Succs()) - 1
	}
	return loads && branches == 1 && !slices.ContainsFunc(cfg.Phis(l.Header), func(phi *ir.Instr) bool { return phi.Typ.Kind == ir.Float })
}

// latencyAround returns the cycles from a PHI to its next value.
func latencyAround(body *ir.Func, phi *ir.Instr) float64 {
	const loadLatency = 5
	ready, longest := map[ir.Value]float64{phi: 0}, 0.0
	for in := range body.Instrs {
		for _, arg := range in.Args {
			if at, depends := ready[arg]; depends && in != phi {
				_, latency := timing(in)
				if in.Op == ir.Load {
					latency = loadLatency
				}
				ready[in] = max(ready[in], at+latency)
			}
		}
	}
	for _, next := range phi.Args {
		longest = max(longest, ready[next])
	}
	return longest
}

// HasLoop reports whether the statement holds a loop on data. Its copies then do not overlap, but longer vectors do.
func (p *Profile) HasLoop() bool { return p.boxedChain > 0 }

// isOrdered reports whether in takes the lanes one by one.
func (b *body) isOrdered(in *ir.Instr) bool {
	return b.remainder.Ordered[in] && !b.remainder.Selects && b.remainder.Wave == nil
}

// opCycles returns what one copy of o takes.
func (b *body) opCycles(o op) float64 {
	const inAndOut = 4
	switch {
	case b.width > 1 && b.width < 8 && o.instr.Op == ir.Mul && o.instr.Typ.Bits == 64 && o.uses.Has(b.vector) && !b.isOrdered(o.instr):
		// Without AVX-512 it is put together from three products of halves.
		return 7 * o.cycles
	case b.width == 1 || b.byLLVM:
		return o.cycles
	case b.isOrdered(o.instr):
		return o.cycles * b.width
	case o.scalar && o.cycles > 0 && o.uses.Has(b.vector):
		return (o.cycles + inAndOut) * b.width
	case !b.Plain && o.divides && o.uses.Has(b.vector):
		// A divider is no wider than two pieces.
		return o.cycles * max(b.width*float64(b.LaneBytes)/(2*PieceBytes), 1)
	}
	return o.cycles
}

// control returns what the branches of one copy take, and what it takes to hand the lanes to a remainder.
func (b *body) control() float64 {
	if b.width == 1 {
		return b.branching
	}
	cycles := 0.0
	if b.remainder.Selects && len(b.remainder.Ordered) > 0 {
		// One test of the dry run serves all copies.
		cycles = 2 * branchCycles / b.copies[b.vector]
	}
	if !b.Plain {
		cycles += b.branching / 2
	}
	if b.Skips && !b.byLLVM {
		cycles += 2 * branchCycles / b.registers
	}
	if slices.ContainsFunc(b.Refs, func(r *Ref) bool { return r.Write && b.isOrdered(r.instr) }) {
		cycles += 2 * b.width
	}
	if slices.ContainsFunc(b.ops, func(o op) bool { return b.isOrdered(o.instr) && o.instr.Block != b.entry && o.instr.Block != b.exit }) ||
		slices.ContainsFunc(b.Refs, func(r *Ref) bool { return b.isOrdered(r.instr) && r.instr.Block != b.entry && r.instr.Block != b.exit }) {
		cycles += (b.branching + 1) * b.width
	}
	return cycles
}

// waiting returns the factor by which lanes that have left an inner loop make it longer.
func (b *body) waiting() float64 {
	if b.byLLVM || !b.staggered.Has(b.vector) {
		return 1
	}
	return 1 + 0.12*math.Log2(b.width*b.copies[b.vector])
}

// maskChain returns the cycles that such a loop also waits for its mask, and for the blends that silence the other lanes.
func (b *body) maskChain() float64 {
	const perTrip = 14
	if b.byLLVM || !b.staggered.Has(b.vector) {
		return 0
	}
	return perTrip * boxedTrips
}

// laneTransfers is transfers for n copies of an access in codegen's vectors. It reports false for the plain cases.
func (b *body) laneTransfers(r *Ref, n float64) (memory, shuffles float64, special bool) {
	if b.width == 1 || b.byLLVM {
		return 0, 0, false
	}
	if b.remainder.Wave != nil {
		return b.waveTransfers(r)
	}
	step, perLane := r.Step(b.vector), 0.0
	if r.masked.Has(b.vector) {
		perLane = 2
	}
	switch owner, temporary := b.owners[r.Array]; {
	case b.isOrdered(r.instr) && step > 0:
		return n * b.width, 0, true
	case step == 0:
		return 0, 0, false
	case r.Gathered.Has(b.vector) || r.Selected.Has(b.vector) && (r.Write || !b.masks):
		return n * b.width, (2.5 + perLane) * n * b.width, true
	case r.Selected.Has(b.vector):
		return 2 * n, 3 * n, true
	case temporary && slices.ContainsFunc(b.levels[:owner], func(at level) bool { return at.Vector > 1 }):
		// The copies of a private array are interleaved.
		return n, 0, true
	case perLane > 0 && (!b.masks || step > r.Bytes):
		return n * b.width, (1.3 + perLane) * n * b.width, true
	case step <= r.Bytes || r.Uneven.Has(b.vector) || r.Clamped.Has(b.vector):
		return 0, 0, false
	}
	neighbours := b.neighbours(r)
	if neighbours <= MaxInterleaved && neighbours*r.Bytes == step {
		return n, n * neighbours * 0.75, true
	}
	piece := min(math.Exp2(math.Floor(math.Log2(neighbours))), PieceBytes/r.Bytes, b.width)
	return n * b.width / piece, n * (b.width/piece + 2*math.Log2(piece)), piece > 1
}

// neighbours returns how many adjacent elements, that of r among them, one lane moves in an iteration.
func (b *body) neighbours(r *Ref) float64 {
	if r.Pitch != r.Bytes {
		return 1
	}
	last, count := len(r.Offsets)-1, 1.0
	for _, direction := range []int64{-1, 1} {
		for offset := r.Offsets[last] + direction; slices.ContainsFunc(b.Refs, func(other *Ref) bool {
			return other.Write == r.Write && other.parallelTo(r) && other.Offsets[last] == offset && slices.Equal(other.Offsets[:last], r.Offsets[:last])
		}); offset += direction {
			count++
		}
	}
	for _, at := range b.levels {
		if at.Jam > 1 && at.Vector <= 1 && r.Step(at.coord) == count*r.Bytes {
			count *= float64(at.Jam)
		}
	}
	return count
}

// remainderOf returns that of the ordered loop at a level.
func (p *pricing) remainderOf(at level) Remainder {
	var statements []int
	for _, l := range at.node.leaves {
		statements = append(statements, l.statement)
	}
	return p.Remainder(at.Loop, statements)
}
