package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A piece is a statement's instances, or after a split some of them.
type piece struct {
	*statement
	// label is its name in a tree.
	label  string
	domain isl.Set
	// cut says on which sides of a tile it lies; it is nil for a whole statement.
	cut *looptree.Cut
}

// A group is pieces that are still to be ordered within one iteration of the loops chosen so far.
type group struct {
	// pieces are in source order.
	pieces []*piece
	// dependences are those that the loops so far do not carry.
	dependences []*dependence
	// outer are the axes of those loops.
	outer []*axis

	// What follows is worked out on demand, and kept.
	heaviestPiece *piece
	cycles        [][]*piece
	axes          []*axis
	aligned       bool
	inner         map[*axis]*group
	subsets       map[string]*group
	splits        map[splitKey]*group
	packable      map[*cost.Ref]bool
	band          []*axis
	banded        bool
	interiors     map[*axis]bool
}

func newGroup(pieces []*piece, dependences []*dependence, outer []*axis) *group {
	return &group{
		pieces: pieces, dependences: dependences, outer: outer,
		inner: map[*axis]*group{}, subsets: map[string]*group{}, splits: map[splitKey]*group{}, packable: map[*cost.Ref]bool{},
		interiors: map[*axis]bool{},
	}
}

// statements returns the statements of the pieces, each once.
func (g *group) statements() []*statement {
	var statements []*statement
	for _, p := range g.pieces {
		if !slices.Contains(statements, p.statement) {
			statements = append(statements, p.statement)
		}
	}
	return statements
}

// free returns the coordinates of st that no outer loop fixes.
func (g *group) free(st *statement) []int {
	var free []int
	for c := range st.Coords {
		if !slices.ContainsFunc(g.outer, func(x *axis) bool { return x.coords[st.index] == c }) {
			free = append(free, c)
		}
	}
	return free
}

// within returns the group inside one iteration of x.
func (g *group) within(x *axis) *group {
	if g.inner[x] == nil {
		var left []*dependence
		for _, d := range g.dependences {
			if s := x.distance(d); s.low > 0 {
				continue
			} else if s != (span{}) {
				d = d.restricted(d.from, d.to, d.pairs.Intersect(x.together(d.from.statement, d.to.statement)))
			}
			if d != nil {
				left = append(left, d)
			}
		}
		g.inner[x] = newGroup(g.pieces, left, append(slices.Clip(g.outer), x))
	}
	return g.inner[x]
}

// subset returns the group of some of the pieces.
func (g *group) subset(pieces []*piece) *group {
	if len(pieces) == len(g.pieces) {
		return g
	}
	key := make([]byte, len(g.pieces))
	var sorted []*piece
	for i, p := range g.pieces {
		if slices.Contains(pieces, p) {
			key[i], sorted = 1, append(sorted, p)
		}
	}
	if g.subsets[string(key)] == nil {
		g.subsets[string(key)] = newGroup(sorted, slices.DeleteFunc(slices.Clone(g.dependences), func(d *dependence) bool {
			return !slices.Contains(pieces, d.from) || !slices.Contains(pieces, d.to)
		}), g.outer)
	}
	return g.subsets[string(key)]
}

// components returns the sets of pieces that depend on each other in a cycle, in an order that
// keeps the other dependences and is as near to that of the source as can be.
func (g *group) components() [][]*piece {
	if g.cycles == nil {
		g.cycles = g.findComponents()
	}
	return g.cycles
}

func (g *group) findComponents() [][]*piece {
	n := len(g.pieces)
	reaches := make([][]bool, n)
	for i := range reaches {
		reaches[i] = make([]bool, n)
		reaches[i][i] = true
	}
	for _, d := range g.dependences {
		from, to := slices.Index(g.pieces, d.from), slices.Index(g.pieces, d.to)
		reaches[from][to] = reaches[from][to] || !d.commutes || d.glued
		reaches[to][from] = reaches[to][from] || d.glued
	}
	for via := range n {
		for from := range n {
			for to := 0; to < n && reaches[from][via]; to++ {
				reaches[from][to] = reaches[from][to] || reaches[via][to]
			}
		}
	}
	var components [][]*piece
	placed := make([]bool, n)
	var place func(i int)
	place = func(i int) {
		if placed[i] {
			return
		}
		var members []*piece
		for j := range n {
			if reaches[i][j] && reaches[j][i] {
				placed[j], members = true, append(members, g.pieces[j])
			}
		}
		for j := range n {
			if reaches[j][i] {
				place(j)
			}
		}
		components = append(components, members)
	}
	for i := range n {
		place(i)
	}
	return components
}

// holds reports whether a piece of a tree is one of g.
func (g *group) holds(p *looptree.Piece) bool {
	return slices.ContainsFunc(g.pieces, func(mine *piece) bool { return mine.label == p.Label })
}

// anyRef reports whether some access of g passes the test.
func (g *group) anyRef(test func(*statement, *cost.Ref) bool) bool {
	return slices.ContainsFunc(g.pieces, func(p *piece) bool {
		return slices.ContainsFunc(p.box.Refs, func(r *cost.Ref) bool { return test(p.statement, r) })
	})
}

func (g *group) touches(array *scop.Array) bool {
	return g.anyRef(func(_ *statement, r *cost.Ref) bool { return r.Array == array })
}

func (g *group) writes(array *scop.Array) bool {
	return g.anyRef(func(_ *statement, r *cost.Ref) bool { return r.Write && r.Array == array })
}

// depth returns the most coordinates that a statement has free.
func (g *group) depth() int {
	depth := 0
	for _, p := range g.pieces {
		depth = max(depth, len(g.free(p.statement)))
	}
	return depth
}

// size returns the instructions of one copy of g.
func (g *group) size() int {
	size := 0
	for _, p := range g.pieces {
		size += p.box.Size()
	}
	return size
}

func (g *group) mayJam() bool {
	return !slices.ContainsFunc(g.pieces, func(p *piece) bool { return p.hints.NoJam || p.box.HasLoop() })
}

// lanes returns how many instances of g fit a vector of so many bytes, or 0 if it cannot be vectorized.
func (g *group) lanes(vectorBytes int) int {
	lanes := vectorBytes
	for _, p := range g.pieces {
		if p.box.LaneBytes == 0 {
			return 0
		}
		lanes = min(lanes, vectorBytes/p.box.LaneBytes)
	}
	return lanes
}

// reverses reports whether some dependence, even one that commutes, points backward along x.
func (g *group) reverses(x *axis) bool {
	return slices.ContainsFunc(g.dependences, func(d *dependence) bool { return x.distance(d).low < 0 })
}
