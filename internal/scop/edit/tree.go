package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// A view is a schedule of any form as a loop tree. Each leaf is a statement of its own, whose
// coordinates are the leaf's times, and a loop is called after its depth.
type view struct {
	leaves []scop.Placed
	tree   *looptree.Tree
}

func name(depth int) string { return "L" + strconv.Itoa(depth+1) }

func label(leaf scop.Placed) string { return strconv.Itoa(leaf.Index) }

// newView leaves out the marks of the loops in unmarked.
func newView(schedule *scop.Node, unmarked []*scop.Node) *view {
	v := &view{leaves: schedule.Leaves()}
	next := 0
	var convert func(n *scop.Node, depth int) *looptree.Tree
	convert = func(n *scop.Node, depth int) *looptree.Tree {
		if n.Leaf != nil {
			text := label(v.leaves[next])
			next++
			return &looptree.Tree{Piece: &looptree.Piece{Statement: &looptree.Statement{Name: text, Index: next - 1}, Label: text}}
		}
		var loops []*looptree.Loop
		if n.Loop != nil {
			l := &looptree.Loop{Rows: slices.Repeat([]looptree.Row{{Name: name(depth), Value: looptree.Coord(depth), Coord: depth}}, len(v.leaves))}
			if loops = append(loops, l); !slices.Contains(unmarked, n) {
				l.Loop = *n.Loop
			}
		}
		var children []*looptree.Tree
		for _, child := range n.Children {
			children = append(children, convert(child, depth+len(loops)))
		}
		return looptree.Around(looptree.Sequence(children...), loops...)
	}
	v.tree = convert(schedule, 0)
	return v
}

// schedule returns the schedule that t, made of the view's tree, stands for.
func (v *view) schedule(a *isl.Arena, t *looptree.Tree) *scop.Node {
	lowering := looptree.Lowering{Arena: a}
	for _, leaf := range v.leaves {
		times := a.Map(leaf.Time).Space().Range()
		b := &looptree.Binding{Space: times.UniverseSet()}
		for d := range leaf.Loops {
			b.Coords = append(b.Coords, times.Var(isl.Out, d))
		}
		lowering.Bindings = append(lowering.Bindings, b)
	}
	root, pieces := &scop.Node{}, t.Pieces()
	for _, item := range t.Items() {
		root.Children = append(root.Children, lowering.Schedule(item))
	}
	for i, leaf := range root.Leaves() {
		old := v.leaves[pieces[i].Index]
		leaf.Stmt, leaf.Time = old.Stmt, a.Map(old.Time).ApplyRange(a.Map(leaf.Time)).Text()
	}
	return root
}

// find returns the statement's first leaf, and the loop with the next ones around it: n loops in all.
func find(s *scop.Scop, at Loop, n int) (scop.Placed, []*scop.Node, error) {
	leaves := s.Schedule.Leaves()
	index := slices.IndexFunc(leaves, func(leaf scop.Placed) bool { return leaf.Stmt == at.Stmt })
	if index < 0 {
		return scop.Placed{}, nil, fmt.Errorf("the schedule has no statement %q", at.Stmt)
	}
	leaf := leaves[index]
	if loops := len(leaf.Loops); at.Depth < 0 || at.Depth > loops-n {
		return leaf, nil, fmt.Errorf("%s lies in %d loops, but the edit needs %d from depth %d on", at.Stmt, loops, n, at.Depth)
	}
	return leaf, leaf.Loops[at.Depth:][:n], nil
}

// rewrite makes moves on n loops, which lose their marks.
func rewrite(a *isl.Arena, s *scop.Scop, at Loop, n int, actions ...moves.Action) error {
	leaf, loops, err := find(s, at, n)
	if err != nil {
		return err
	}
	return newView(s.Schedule, loops).apply(a, s, leaf, actions...)
}

func (v *view) apply(a *isl.Arena, s *scop.Scop, leaf scop.Placed, actions ...moves.Action) (err error) {
	t := v.tree
	for _, action := range actions {
		if t, err = moves.Apply(t, moves.Move{Statement: label(leaf), Action: action}); err != nil {
			return errors.Unwrap(err) // The names in the move mean nothing to the caller.
		}
	}
	s.Schedule = v.schedule(a, t)
	return nil
}
