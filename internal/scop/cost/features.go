package cost

import "math"

// A Feature is something that takes time, and that can be counted in a loop tree.
type Feature int

// The features. Those of the caches come in threes, one for each level.
const (
	// The units of the core, of which the busiest sets the pace. Arithmetic counts the cycles for which
	// an operation keeps a unit busy, and Instruction all that is issued.
	Load Feature = iota
	Store
	Arithmetic
	Instruction
	// Chain is the cycles for which an iteration waits for the one before.
	Chain

	// What adds to that pace.
	Transfer // a load or a store
	Spill
	LoopEntry
	VectorEntry // of a loop that LLVM vectorizes, for its tests and its left-over iterations
	HeldTransfer
	LoneLane // an instance that runs alone, because the bounds of a loop differ among the lanes

	// What misses a cache, which overlaps with the work of the core. A run is a line that no prefetcher foresees.
	Line1
	Line2
	Line3
	Run1
	Run2
	Run3
	WriteBack1
	WriteBack2
	WriteBack3

	// What overlaps with nothing.
	Pack
	PackedElement // copied alone
	PackedByte    // copied in vectors
	FreshByte

	// Overlap has no count. Its weight is the share of the shorter of core and caches that the longer does not hide.
	Overlap

	// Features is their number.
	Features
)

// Counts says how often each feature occurs.
type Counts [Features]float64

// Weights gives the cycles that each feature takes on one family of processors.
type Weights [Features]float64

// Cycles returns the time of some pieces, one after the other.
func (w *Weights) Cycles(pieces []Counts) float64 {
	total := 0.0
	for i := range pieces {
		c := &pieces[i]
		core, caches := w.parts(c)
		total += max(core, caches) + w[Overlap]*min(core, caches) + w.sum(c, Pack, Overlap)
	}
	return total
}

func (w *Weights) parts(c *Counts) (core, caches float64) {
	return w.pace(c) + w.sum(c, Transfer, Line1), w.sum(c, Line1, Pack)
}

func (w *Weights) pace(c *Counts) float64 {
	busiest, chain := 0.0, w[Chain]*c[Chain]
	for unit := range Chain {
		busiest = max(busiest, w[unit]*c[unit])
	}
	// Units that are just kept busy by the chains stall at any hiccup.
	return math.Sqrt(math.Hypot(busiest*busiest, chain*chain))
}

func (w *Weights) sum(c *Counts, first, end Feature) float64 {
	total := 0.0
	for f := first; f < end; f++ {
		total += w[f] * c[f]
	}
	return total
}

// Nominal returns round figures for a current core with two vector units.
func Nominal() *Weights {
	return &Weights{
		Load: 0.5, Store: 1, Arithmetic: 0.5, Instruction: 0.25, Chain: 1,
		Transfer: 0.1, Spill: 0.5, LoopEntry: 10, VectorEntry: 1, HeldTransfer: 1.5, LoneLane: 8,
		Line1: 2, Line2: 2.5, Line3: 7, Run1: 3, Run2: 12, Run3: 40, WriteBack1: 1, WriteBack2: 1.25, WriteBack3: 3.5,
		Pack: 60, PackedElement: 1.2, PackedByte: 0.08, FreshByte: 0.5, Overlap: 0.4,
	}
}
