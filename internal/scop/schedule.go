package scop

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
)

// A Node is a part of the schedule tree: a leaf, a loop, or with neither a plain sequence.
// Children run in order, once per iteration if the node is a loop.
type Node struct {
	Loop     *Loop
	Leaf     *Leaf
	Children []*Node
}

// A Leaf runs instances of one statement. The leaves of a statement share out its domain.
type Leaf struct {
	Stmt string
	// Time is the function { Stmt[] -> [t0, t1, …] } that gives the iteration of each enclosing
	// loop, outermost first. The leaf runs the instances on which it is defined, and no two of them
	// have the same time. It may be defined on instances that the statement does not have.
	Time isl.Text
}

// A Loop is one dimension of the schedule. Its fields are marks that say how to run it.
type Loop struct {
	// Parallel claims that the loop carries no dependence.
	Parallel bool
	// Threads shares the iterations of a parallel loop among threads.
	Threads bool
	// Vector runs that many iterations of a parallel loop in the lanes of vector instructions.
	Vector int
	// Ordered lets a loop that is not parallel have vectors. What depends on earlier iterations, such as a sum,
	// then takes the lanes one by one, after the rest has run in them. That is legal for any loop.
	Ordered bool
	// Jam runs that many iterations, or vectors of iterations, in step through the inner loops.
	// Unless the loop is parallel, no dependence that it carries may point backward in an inner loop.
	Jam int
	// Unroll asks LLVM to unroll by that factor.
	Unroll int
	// Pack lists reads whose values storage copies into a dense buffer before the loop starts.
	Pack []AccessRef
	// Held lists accesses whose element stays in a register while the loop runs.
	Held []AccessRef
}

// An AccessRef names an access by its statement and its index there.
type AccessRef struct {
	Stmt   string
	Access int
}

// Lanes returns the number of iterations that run in step.
func (l *Loop) Lanes() int { return max(l.Vector, 1) * max(l.Jam, 1) }

// LanesOf returns how many copies of a private array the iterations that run in step need.
func (s *Scop) LanesOf(array *Array) int {
	most := 1
	for _, leaf := range s.Schedule.Leaves() {
		lanes := 1
		for _, n := range leaf.Loops[:min(array.Private, len(leaf.Loops))] {
			lanes *= n.Loop.Lanes()
		}
		if lanes > most && slices.ContainsFunc(s.Stmt(leaf.Stmt).Accesses, func(a *Access) bool { return a.MayReach(array) }) {
			most = lanes
		}
	}
	return most
}

// A Placed leaf knows the way to it.
type Placed struct {
	*Leaf
	// Index counts the leaves before this one.
	Index int
	// Path runs from the root to the leaf's own node.
	Path []*Node
	// Loops are the nodes of Path that are loops.
	Loops []*Node
}

// Leaves returns the leaves under n in the order of the tree.
func (n *Node) Leaves() []Placed {
	var leaves []Placed
	var walk func(n *Node, path, loops []*Node)
	walk = func(n *Node, path, loops []*Node) {
		path = append(slices.Clip(path), n)
		if n.Loop != nil {
			loops = append(slices.Clip(loops), n)
		}
		if n.Leaf != nil {
			leaves = append(leaves, Placed{n.Leaf, len(leaves), path, loops})
		}
		for _, c := range n.Children {
			walk(c, path, loops)
		}
	}
	walk(n, nil, nil)
	return leaves
}

// SharedLoops returns the number of loops that enclose both leaves.
func (p Placed) SharedLoops(q Placed) int {
	n := 0
	for n < len(p.Loops) && n < len(q.Loops) && p.Loops[n] == q.Loops[n] {
		n++
	}
	return n
}

// Depth returns the number of loops around loop if it encloses the leaf, else -1.
func (p Placed) Depth(loop *Node) int { return slices.Index(p.Loops, loop) }

// Times returns Time for the instances that the leaf's statement has in s.
func (l *Leaf) Times(a *isl.Arena, s *Scop) isl.Map {
	return a.Map(l.Time).IntersectDomain(a.Set(s.Stmt(l.Stmt).Domain))
}

// Clone returns a deep copy of the tree.
func (n *Node) Clone() *Node {
	c := &Node{}
	if n.Loop != nil {
		loop := *n.Loop
		loop.Pack, loop.Held = slices.Clone(loop.Pack), slices.Clone(loop.Held)
		c.Loop = &loop
	}
	if n.Leaf != nil {
		leaf := *n.Leaf
		c.Leaf = &leaf
	}
	for _, child := range n.Children {
		c.Children = append(c.Children, child.Clone())
	}
	return c
}
