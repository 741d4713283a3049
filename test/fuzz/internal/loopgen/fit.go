package loopgen

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// The first of a program's runs have tiny sizes, and the last has the largest.
const (
	tinyRuns       = 3
	runsPerProgram = 8
)

// A fitted program has the declarations that its traces call for, and inputs that suit them.
type fitted struct {
	*Program
	usage *usage
	// extents holds those of each kind.
	extents [][]index
	// cleared holds the local arrays that start as zeros.
	cleared set
	inputs  []string
}

// A run is a trace with its own stream of numbers, which keeps it much the same while the program shrinks.
type run struct {
	random
	*trace
	number int
}

func (p *Program) fit() *fitted {
	if p.fitted != nil {
		return p.fitted
	}
	var runs []run
	for i := range runsPerProgram {
		r := random{rand.New(rand.NewPCG(p.seed, uint64(i)+1))}
		sizes := p.sizes(r, i)
		t := p.trace(sizes)
		for ; t.steps > maxSteps && slices.Max(sizes[:]) > 9; t = p.trace(sizes) {
			for s := range sizeW {
				sizes[s] -= sizes[s] / 3
			}
			sizes[sizeQ] = min(sizes[sizeQ], 9)
		}
		if !t.undefined {
			runs = append(runs, run{r, t, i})
		}
	}
	f := p.declare(runs)
	for _, r := range runs {
		for _, twist := range f.twists(r) {
			if line, ok := f.input(r, twist); ok {
				f.inputs = append(f.inputs, line)
			}
		}
	}
	return f
}

func (p *Program) declare(runs []run) *fitted {
	f := &fitted{Program: p, usage: uses(p.body...), cleared: set{}}
	for _, r := range runs {
		maps.Copy(f.cleared, r.unset)
	}
	for id, k := range p.kinds {
		f.extents = append(f.extents, make([]index, k.rank))
		for d := range k.rank {
			f.extents[id][d] = p.extent(id, d, runs)
		}
	}
	return f
}

// sizes chooses n, m, p and q for the i'th run: tiny ones first, then around the edges of tiles.
func (p *Program) sizes(r random, i int) (sizes [sizeCount]int) {
	choices := []int{4, 5, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 19, 23, 24, 25, 31, 32, 33, 37, 47, 48, 49, 63, 64, 65, 97, 129}
	nesting := min(depth(p.body), 5)
	limit := []int{129, 129, 65, 49, 17, 9}[nesting]
	choices = slices.DeleteFunc(choices, func(n int) bool { return n > limit })
	if i == runsPerProgram-1 {
		choices = choices[len(choices)-4:]
	}
	// Default flags leave small sizes to the original code.
	if i == runsPerProgram-1 && !p.bare && !slices.ContainsFunc(p.kinds, func(k kind) bool { return k.layout == fixedRows }) {
		choices = [][]int{choices, {511, 600}, {127, 160, 193}, {63, 65, 70}, {19, 24}, choices}[nesting]
	}
	for s := range sizeW {
		sizes[s] = pick(r, choices...)
		if tiny := pick(r, -1, 0, 0, 1, 1, 1, 2, 3); i < tinyRuns && r.chance(50) {
			sizes[s] = tiny
		}
		if p.hasUnsignedIndex() || !p.bare {
			sizes[s] = max(sizes[s], 0)
		}
	}
	if r.chance(25) {
		sizes[sizeM], sizes[sizeP] = sizes[sizeN], sizes[sizeN]
	}
	sizes[sizeQ] = pick(r, 1, 2, 3, 3, 4, 4, 5, 8)
	return sizes
}

// need returns the least extent that a dimension of a kind can have in a trace.
func (t *trace) need(kind, dimension int) (extent int) {
	for a, f := range t.footprints {
		if t.arrays[a] == kind && f.touched {
			extent = max(extent, f.high[dimension]+1)
		}
	}
	return extent
}

// extent declares a dimension of a kind. Tiny sizes have no say, and are dropped if they do not fit.
func (p *Program) extent(kind, dimension int, runs []run) index {
	k := p.kinds[kind]
	switch {
	case k.home == static, k.layout == fixedRows && (dimension > 0 || k.home == stack):
		return constant(fixedRowLength)
	case dimension > 0 && k.row != sizeW:
		return of(k.row)
	}
	for _, x := range snugExtents() {
		if k.snug && !slices.ContainsFunc(runs, func(r run) bool { return r.number >= tinyRuns && r.index(&x) < r.need(kind, dimension) }) {
			return x
		}
	}
	if dimension == 0 {
		return of(sizeZ)
	}
	return of(sizeW)
}

// snugExtents lists the extents that a programmer might write, the smaller ones first.
func snugExtents() []index {
	extents := []index{of(sizeQ), constant(2), constant(3), constant(4), constant(5), constant(tableLength)}
	for _, margin := range []int{0, 1, 2, 4} {
		extents = append(extents, of(sizeN).plus(margin), of(sizeM).plus(margin), of(sizeP).plus(margin))
	}
	return extents
}

// leastExtent is 1 where an extent is that of an array type of C's.
func (p *Program) leastExtent(k kind) int {
	if p.language != toolchain.Fortran && p.language != toolchain.Rust && (k.layout == variableRows || k.home == stack) {
		return 1
	}
	return 0
}
