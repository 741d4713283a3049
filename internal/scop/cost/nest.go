package cost

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
)

// A Work is a set of instances of one statement, taken as a box.
type Work struct {
	*Profile
	// Origin numbers the statement; it is the index into [Loop.Leads].
	Origin int
	// Extents are the number of values of each coordinate; those in Exact are constants of the program.
	Extents [MaxLoops]float64
	Exact   Coords
	// Even are the coordinates that run over one whole tile.
	Even Coords
	// Tied gives for each coordinate the others that share a bound with it, as in a triangle.
	Tied [MaxLoops]Coords
	// Density is the share of the box that the instances fill.
	Density float64
}

// A Loop runs over one coordinate of each statement in it, or over tiles of that coordinate.
type Loop struct {
	// Axis is for the caller, to tell which loop this is.
	Axis int
	// Leads gives each statement's coordinate, or -1 if the loop does not move it.
	Leads []int
	// Tile is the size of a tile, or 0.
	Tile int64
	// Parallel says that the loop carries no dependence.
	Parallel    bool
	Vector, Jam int
	// Pack are the reads that are copied to a dense buffer ahead of the loop.
	Pack []*Ref
}

// Lanes returns the number of iterations that run in step.
func (l *Loop) Lanes() float64 { return float64(max(l.Vector, 1) * max(l.Jam, 1)) }

// A Nest is a sketch of a schedule: a work, a loop around children, or a sequence of them.
// It is never modified, so sketches share their parts.
type Nest struct {
	Loop     *Loop
	Work     *Work
	Children []*Nest
	// Interior says that the children leave out the ends of their rows, where subscripts are clamped.
	Interior bool
}

// Around returns body inside the loops, outermost first.
func Around(body *Nest, loops ...*Loop) *Nest {
	for _, l := range slices.Backward(loops) {
		body = &Nest{Loop: l, Children: []*Nest{body}}
	}
	return body
}

// Code estimates the instructions that n turns into.
func (n *Nest) Code() float64 {
	statements, loops := n.code()
	return statements + loops
}

func (n *Nest) code() (statements, loops float64) {
	const perLoop, perPack, perBorder = 8, 60, 100
	if n.Work != nil {
		return float64(n.Work.Size()), 0
	}
	for _, child := range n.Children {
		inner, around := child.code()
		statements, loops = statements+inner, loops+around
	}
	if n.Interior {
		loops += perBorder
	}
	if l := n.Loop; l != nil {
		if l.Lanes() > 1 {
			// One more copy runs the iterations that are left over.
			statements, loops = statements*float64(max(l.Jam, 1)+1), 2*loops
		}
		loops += perLoop + perPack*float64(len(l.Pack))
	}
	return statements, loops
}

// Sizes are other extents to price a nest with: the most for a coordinate of a statement.
type Sizes func(origin, coordinate int) float64

// A leaf is a work in its place.
type leaf struct {
	*Work
	levels  []level
	extents [MaxLoops]float64
	// boxes gives for each level the extents in one run of its loop. Lanes in step further out count as inside.
	boxes [][MaxLoops]float64
	// instances is how often the statement runs in all.
	instances float64
	interior  bool
}

// A level is one loop around a leaf.
type level struct {
	*Loop
	node *scope
	// lead is the leaf's coordinate, of which the loop as a whole covers extent values and one
	// iteration covers inner.
	lead          int
	extent, inner float64
}

func (l level) trips() float64 { return l.extent / l.inner }

// A scope is one loop of the nest with the leaves in it.
type scope struct {
	leaves []*leaf
	// bytes is what one iteration touches; 0 until it is known.
	bytes float64
}

type pricing struct {
	Target
	sizes Sizes
	// scope is the whole nest.
	scope
	// owners gives for each temporary the number of loops that enclose all its uses; storage keeps
	// only what one iteration of them needs.
	owners map[*scop.Array]int
}

// Cycles predicts the run time of n. The sizes may be nil. Temporaries gives for each array that
// will be contracted the number of statements that use it.
func (t Target) Cycles(n *Nest, temporaries map[*scop.Array]int, sizes Sizes) float64 {
	p := &pricing{Target: t, sizes: sizes, owners: map[*scop.Array]int{}}
	p.collect(n, nil, false)
	total := p.findOwners(temporaries)
	for _, l := range p.leaves {
		compute, memory := p.compute(l), p.memory(l)
		// The two overlap, though never fully.
		total += l.instances * (max(compute, memory) + 0.4*min(compute, memory) + p.packing(l))
	}
	return total
}

func (p *pricing) collect(n *Nest, levels []level, interior bool) {
	if n.Loop != nil {
		levels = append(slices.Clip(levels), level{Loop: n.Loop, node: &scope{}})
	}
	for _, child := range n.Children {
		p.collect(child, levels, interior || n.Interior)
	}
	if n.Work == nil {
		return
	}
	l := &leaf{Work: n.Work, levels: slices.Clone(levels), instances: n.Work.Density, interior: interior}
	left := l.Extents
	for c := range left {
		if p.sizes != nil {
			left[c] = min(left[c], p.sizes(l.Origin, c))
		}
		l.instances *= max(left[c], 1)
	}
	l.extents = left
	for i := range l.levels {
		at := &l.levels[i]
		at.node.leaves = append(at.node.leaves, l)
		at.lead, at.extent, at.inner = at.Leads[l.Origin], 1, 1
		if at.lead >= 0 {
			at.extent = max(left[at.lead], 1)
			at.inner = min(at.extent, math.Max(float64(at.Tile), 1))
			left[at.lead] = at.inner
		}
	}
	l.boxes = make([][MaxLoops]float64, len(levels)+1)
	for from := range l.boxes {
		for i, at := range l.levels {
			if box := &l.boxes[from]; at.lead >= 0 && i >= from {
				box[at.lead] = max(box[at.lead], at.extent)
			} else if at.lead >= 0 && at.Lanes() > 1 {
				box[at.lead] = min(at.extent, at.Lanes())
			}
		}
	}
	p.leaves = append(p.leaves, l)
}

// findOwners fills in p.owners, and returns what it costs to get the memory for the temporaries.
func (p *pricing) findOwners(temporaries map[*scop.Array]int) (cycles float64) {
	const cyclesPerFreshByte, tooLarge = 0.5, 128 << 20
	for i, first := range p.leaves {
		for _, r := range first.Refs {
			if _, seen := p.owners[r.Array]; seen || temporaries[r.Array] == 0 {
				continue
			}
			shared, users := len(first.levels), map[int]bool{}
			for _, l := range p.leaves[i:] {
				if slices.ContainsFunc(l.Refs, func(other *Ref) bool { return other.Array == r.Array }) {
					users[l.Origin], shared = true, min(shared, sharedLevels(first, l))
				}
			}
			if len(users) < temporaries[r.Array] {
				continue
			}
			p.owners[r.Array] = shared
			switch bytes := first.area(r, shared).lines * lineBytes; {
			case bytes > tooLarge:
				cycles += 20 * bytes
			case bytes > float64(p.Caches[1]):
				cycles += cyclesPerFreshByte * bytes
			}
		}
	}
	return cycles
}

func sharedLevels(x, y *leaf) int {
	n := 0
	for n < len(x.levels) && n < len(y.levels) && x.levels[n].node == y.levels[n].node {
		n++
	}
	return n
}

// packedAt returns the level ahead of which r is packed, or -1.
func (l *leaf) packedAt(r *Ref) int {
	return slices.IndexFunc(l.levels, func(at level) bool { return slices.Contains(at.Pack, r) })
}

// within returns the instances in one run of the loop at a level.
func (l *leaf) within(from int) float64 {
	n := 1.0
	for _, at := range l.levels[from:] {
		n *= at.trips()
	}
	return n
}
