package looptree

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
)

// A Lowering turns trees into schedules.
type Lowering struct {
	Arena *isl.Arena
	// Bindings is indexed by statement.
	Bindings []*Binding
	// Interior returns the bounds, each a set { [x] }, on the values of a loop between which none of
	// the statements is at an edge. Without any, all iterations are inside.
	Interior func(along *Loop, statements []*Statement) []isl.Set
}

// A limit confines the pieces of a tree to some values of a loop.
type limit struct {
	along  *Loop
	values isl.Set
}

// Schedule returns t as the schedule of a model. Its leaves are in the order of the pieces, apart from edges.
func (l Lowering) Schedule(t *Tree) *scop.Node { return l.node(t, nil, nil) }

func (l Lowering) node(t *Tree, outer []*Loop, limits []limit) *scop.Node {
	if t.Piece != nil {
		return &scop.Node{Leaf: l.leaf(t.Piece, outer, limits)}
	}
	if t.Edges != nil {
		return l.withEdges(t, outer, limits)
	}
	node := &scop.Node{}
	if t.Loop != nil {
		marks := t.Loop.Loop
		marks.Pack, marks.Held = slices.Clone(marks.Pack), slices.Clone(marks.Held)
		node.Loop, outer = &marks, append(slices.Clip(outer), t.Loop)
	}
	for _, child := range t.Children {
		node.Children = append(node.Children, l.node(child, outer, limits))
	}
	return node
}

// withEdges runs the interior, and then what lies past each of its bounds.
func (l Lowering) withEdges(t *Tree, outer []*Loop, limits []limit) *scop.Node {
	along, inside := t.Edges.Along, l.Arena.Set("{ [x] }")
	within := func(values isl.Set) []limit { return append(slices.Clip(limits), limit{along, values}) }
	var edges []*scop.Node
	for _, bound := range l.Interior(along, t.Statements()) {
		edges = append(edges, l.node(t.Edges.Tree, outer, within(inside.Subtract(bound))))
		inside = inside.Intersect(bound)
	}
	return &scop.Node{Children: slices.Insert(edges, 0, l.node(t.Body(), outer, within(inside)))}
}

func (l Lowering) leaf(p *Piece, loops []*Loop, limits []limit) *scop.Leaf {
	a, b := l.Arena, l.Bindings[p.Index]
	instances := b.Space
	if cut := p.Cut; cut != nil {
		low := b.Value(a, cut.Along.Tiled(cut.Size)).ScaleVal(a.Int(cut.Size))
		instances = b.Restrict(instances, cut, low.ToPwAff(), low.AddConstantInt(int(cut.Size-1)).ToPwAff())
	}
	for _, limit := range limits {
		instances = instances.Intersect(limit.values.Apply(b.Value(a, limit.along.Rows[p.Index].Value).ToMap().Reverse()))
	}
	time := instances.ToMapDomain()
	for _, loop := range loops {
		time = time.FlatRangeProduct(b.Value(a, loop.Rows[p.Index].Value).ToMap())
	}
	return &scop.Leaf{Stmt: p.Name, Time: time.Text()}
}
