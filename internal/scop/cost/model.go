package cost

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A Box is the instances of a statement, or of a piece of one, taken as a box.
type Box struct {
	*Profile
	// Extents are the number of values of each coordinate; those in Exact are constants of the program.
	Extents [MaxLoops]float64
	Exact   looptree.Coords
	// Even are the coordinates that run over one whole tile.
	Even looptree.Coords
	// Tied gives for each coordinate the others that share a bound with it, as in a triangle.
	Tied [MaxLoops]looptree.Coords
	// Density is the share of the box that the instances fill.
	Density float64
}

// Cut returns the box of a piece. A nil cut leaves the whole.
func (b *Box) Cut(cut *looptree.Cut) *Box {
	if cut == nil {
		return b
	}
	piece := *b
	piece.Density /= float64(cut.Peers)
	piece.Exact &^= cut.Before | cut.Inside | cut.After
	piece.Even, piece.Tied = cut.Inside, [MaxLoops]looptree.Coords{}
	for c := range piece.Extents {
		if cut.Inside.Has(c) {
			piece.Extents[c] = min(piece.Extents[c], float64(cut.Size))
		}
	}
	return &piece
}

// A Model prices the loop trees of one nest.
type Model struct {
	Target
	Weights *Weights
	// Boxes is indexed by statement.
	Boxes []*Box
	// Temporaries gives for each array that will be contracted the number of statements that use it.
	Temporaries map[*scop.Array]int
	// Remainder returns that of an ordered loop around some statements.
	Remainder func(l *looptree.Loop, statements []int) Remainder
}

// Sizes are other extents to price a tree with: the most for a coordinate of a statement.
type Sizes func(statement, coordinate int) float64

// Cycles predicts the run time of t. The sizes may be nil.
func (m *Model) Cycles(t *looptree.Tree, sizes Sizes) float64 {
	return m.Weights.Cycles(m.Count(t, sizes))
}

// WaitsForMemory reports whether t is expected to spend longer on its caches than in the core.
func (m *Model) WaitsForMemory(t *looptree.Tree) bool {
	balance := 0.0
	for _, c := range m.Count(t, nil) {
		core, caches := m.Weights.parts(&c)
		balance += caches - core
	}
	return balance > 0
}

// Count returns what each piece of t does in one run.
func (m *Model) Count(t *looptree.Tree, sizes Sizes) []Counts {
	p := &pricing{Model: m, sizes: sizes, owners: map[*scop.Array]int{}}
	p.collect(t, nil, false)
	counts := make([]Counts, len(p.leaves))
	if len(counts) > 0 {
		p.findOwners(&counts[0])
	}
	for i, l := range p.leaves {
		p.countInstructions(l, &counts[i])
		p.countMisses(l, &counts[i])
		p.countPacking(l, &counts[i])
	}
	return counts
}

// Code estimates the instructions that t turns into.
func (m *Model) Code(t *looptree.Tree) float64 {
	statements, loops := m.code(t)
	return statements + loops
}

func (m *Model) code(t *looptree.Tree) (statements, loops float64) {
	const perLoop, perPack, perPeel = 8, 60, 100
	if t.Piece != nil {
		return float64(m.Boxes[t.Piece.Index].Size()), 0
	}
	for _, child := range t.Children {
		inner, around := m.code(child)
		statements, loops = statements+inner, loops+around
	}
	if t.Edges != nil {
		loops += perPeel
	}
	if l := t.Loop; l != nil {
		if l.Lanes() > 1 {
			// One more copy runs the iterations that are left over.
			statements, loops = statements*float64(max(l.Jam, 1)+1), 2*loops
		}
		loops += perLoop + perPack*float64(len(l.Pack))
	}
	return statements, loops
}

// A leaf is a piece in its place.
type leaf struct {
	*Box
	// statement is the index of its statement.
	statement int
	levels    []level
	extents   [MaxLoops]float64
	// boxes gives for each level the extents in one run of its loop. Lanes in step further out count as inside.
	boxes [][MaxLoops]float64
	// packed lists the reads that are packed.
	packed []packedRead
	// instances is how often the statement runs in all.
	instances float64
	// interior says that the edges, where subscripts are clamped, are peeled off.
	interior bool
}

type packedRead struct{ access, level int }

// A level is one loop around a leaf.
type level struct {
	*looptree.Loop
	node *scope
	// coord is the leaf's coordinate, of which the loop as a whole covers extent values and one
	// iteration covers inner.
	coord         int
	extent, inner float64
}

func (l level) trips() float64 { return l.extent / l.inner }

func (l level) lanes() float64 { return float64(l.Lanes()) }

// A scope is one loop of the tree with the leaves in it.
type scope struct {
	leaves []*leaf
	// bytes is what one iteration touches; 0 until it is known.
	bytes float64
	// chain is what an iteration waits for the one before, once hasChain is set.
	chain    float64
	hasChain bool
}

type pricing struct {
	*Model
	sizes Sizes
	// scope is the whole tree.
	scope
	// owners gives for each temporary the number of loops that enclose all its uses; storage keeps
	// only what one iteration of them needs.
	owners map[*scop.Array]int
}

func (p *pricing) collect(t *looptree.Tree, levels []level, interior bool) {
	if t.Loop != nil {
		levels = append(slices.Clip(levels), level{Loop: t.Loop, node: &scope{}})
	}
	for _, child := range t.Children {
		p.collect(child, levels, interior || t.Edges != nil)
	}
	if t.Piece != nil {
		p.leaves = append(p.leaves, p.newLeaf(t.Piece, slices.Clone(levels), interior))
	}
}

func (p *pricing) newLeaf(piece *looptree.Piece, levels []level, interior bool) *leaf {
	box := p.Boxes[piece.Index].Cut(piece.Cut)
	l := &leaf{Box: box, statement: piece.Index, levels: levels, instances: box.Density, interior: interior}
	left := l.Extents
	for c := range piece.Dims {
		if p.sizes != nil {
			left[c] = min(left[c], p.sizes(l.statement, c))
		}
		l.instances *= max(left[c], 1)
	}
	l.extents = left
	for i := range levels {
		at := &levels[i]
		at.node.leaves = append(at.node.leaves, l)
		at.coord, at.extent, at.inner = at.Rows[l.statement].Coord, 1, 1
		if at.coord >= 0 {
			at.extent = max(left[at.coord], 1)
			at.inner = min(at.extent, math.Max(float64(at.Tile), 1))
			left[at.coord] = at.inner
		}
		for _, ref := range at.Pack {
			if ref.Stmt == piece.Name {
				l.packed = append(l.packed, packedRead{ref.Access, i})
			}
		}
	}
	l.boxes = make([][MaxLoops]float64, len(levels)+1)
	for from := range l.boxes {
		for i, at := range levels {
			if box := &l.boxes[from]; at.coord >= 0 && i >= from {
				box[at.coord] = max(box[at.coord], at.extent)
			} else if at.coord >= 0 && at.Lanes() > 1 {
				box[at.coord] = min(at.extent, at.lanes())
			}
		}
	}
	return l
}

// findOwners fills in p.owners, and counts the memory that the temporaries have to get.
func (p *pricing) findOwners(counts *Counts) {
	// Past some size the allocation is refused, and the plan is of no use.
	const tooLarge, deterrent = 128 << 20, 40
	for i, first := range p.leaves {
		for _, r := range first.Refs {
			if _, seen := p.owners[r.Array]; seen || p.Temporaries[r.Array] == 0 {
				continue
			}
			shared, users := len(first.levels), map[int]bool{}
			for _, l := range p.leaves[i:] {
				if slices.ContainsFunc(l.Refs, func(other *Ref) bool { return other.Array == r.Array }) {
					users[l.statement], shared = true, min(shared, sharedLevels(first, l))
				}
			}
			if len(users) < p.Temporaries[r.Array] {
				continue
			}
			p.owners[r.Array] = shared
			switch bytes := first.area(r, shared).lines * lineBytes; {
			case bytes > tooLarge:
				counts[FreshByte] += deterrent * bytes
			case bytes > float64(p.Caches[1]):
				counts[FreshByte] += bytes
			}
		}
	}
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
	for _, read := range l.packed {
		if read.access == r.Access {
			return read.level
		}
	}
	return -1
}

// within returns the instances in one run of the loop at a level.
func (l *leaf) within(from int) float64 {
	n := 1.0
	for _, at := range l.levels[from:] {
		n *= at.trips()
	}
	return n
}
