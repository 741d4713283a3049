package edit

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// find returns the parent of the loop, the loop, and the next ones around its statement: n loops
// in all. It leaves the tree with no plain sequence but the root, so each is a child of the last.
func find(s *scop.Scop, at Loop, n int) ([]*scop.Node, error) {
	leaves := s.Schedule.Leaves()
	index := slices.IndexFunc(leaves, func(leaf scop.Placed) bool { return leaf.Stmt == at.Stmt })
	if index < 0 {
		return nil, fmt.Errorf("the schedule has no statement %q", at.Stmt)
	}
	if loops := len(leaves[index].Loops); at.Depth < 0 || at.Depth > loops-n {
		return nil, fmt.Errorf("%s lies in %d loops, but the edit needs %d from depth %d on", at.Stmt, loops, n, at.Depth)
	}
	s.Schedule = &scop.Node{Children: flatten(s.Schedule)}
	return s.Schedule.Leaves()[index].Path[at.Depth:][:n+1], nil
}

// flatten returns the loops and leaves that n runs in turn, with all sequences below dissolved.
func flatten(n *scop.Node) []*scop.Node {
	var children []*scop.Node
	for _, child := range n.Children {
		children = append(children, flatten(child)...)
	}
	if n.Loop == nil && n.Leaf == nil {
		return children
	}
	n.Children = children
	return []*scop.Node{n}
}

// perfectNest distributes n loops until each but the last holds only the next, and returns the first.
func perfectNest(s *scop.Scop, at Loop, n int) (*scop.Node, error) {
	loops, err := find(s, at, n)
	if err != nil {
		return nil, err
	}
	loops[n].Loop = &scop.Loop{}
	for d := n - 1; d > 0; d-- {
		parent, loop, inner := loops[d-1], loops[d], loops[d+1]
		i := slices.Index(loop.Children, inner)
		parts := []*scop.Node{loopAround(loop.Children[:i]...), loop, loopAround(loop.Children[i+1:]...)}
		*loop = *loopAround(inner)
		replace(parent, loop, slices.DeleteFunc(parts, func(part *scop.Node) bool { return len(part.Children) == 0 }))
	}
	return loops[1], nil
}

func loopAround(children ...*scop.Node) *scop.Node {
	return &scop.Node{Loop: &scop.Loop{}, Children: slices.Clone(children)}
}

func replace(parent, child *scop.Node, with []*scop.Node) {
	i := slices.Index(parent.Children, child)
	parent.Children = slices.Replace(parent.Children, i, i+1, with...)
}

// retime gives each leaf under n the time that change makes of the dimensions of its old one.
func retime(a *isl.Arena, n *scop.Node, change func(time []isl.Aff) []isl.Aff) {
	for _, leaf := range n.Leaves() {
		old := a.Map(leaf.Time) // { Stmt[] -> Time[] }
		space := old.Space().Range()
		time := make([]isl.Aff, space.Dim(isl.Out))
		for d := range time {
			time[d] = space.Var(isl.Out, d)
		}
		step := space.UniverseSet().ToMapDomain() // { Time[] -> NewTime[] }
		for _, dim := range change(time) {
			step = step.FlatRangeProduct(dim.ToMap())
		}
		leaf.Time = old.ApplyRange(step).Text()
	}
}
