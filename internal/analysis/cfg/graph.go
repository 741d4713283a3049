// Package cfg answers questions about a function's control flow: order, dominance and loops.
//
// A [Graph] is a snapshot; it goes stale when edges change. It knows only reachable blocks.
package cfg

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A Graph is the control-flow graph of one function.
type Graph struct {
	// Blocks are in reverse post-order, so the entry comes first.
	Blocks []*ir.Block
	index  map[*ir.Block]int
	preds  [][]*ir.Block
	dom    *Tree
}

// New analyses f, which must have a body.
func New(f *ir.Func) *Graph {
	g := &Graph{Blocks: ReversePostOrder(f.Blocks[0], (*ir.Block).Succs)}
	g.index = make(map[*ir.Block]int, len(g.Blocks))
	for i, b := range g.Blocks {
		g.index[b] = i
	}
	g.preds = make([][]*ir.Block, len(g.Blocks))
	predIndices := make([][]int, len(g.Blocks))
	for i, b := range g.Blocks {
		for _, succ := range b.Succs() {
			s := g.index[succ]
			if n := len(g.preds[s]); n == 0 || g.preds[s][n-1] != b {
				g.preds[s] = append(g.preds[s], b)
				predIndices[s] = append(predIndices[s], i)
			}
		}
	}
	g.dom = NewTree(predIndices)
	return g
}

// ReversePostOrder lists the nodes that entry reaches. Where there is a choice, earlier successors
// come first, which keeps the order of the source.
func ReversePostOrder[Node comparable](entry Node, succs func(Node) []Node) []Node {
	type frame struct {
		node Node
		left []Node
	}
	var order []Node
	seen := map[Node]bool{entry: true}
	stack := []frame{{entry, succs(entry)}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			order = append(order, top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		next := top.left[len(top.left)-1]
		top.left = top.left[:len(top.left)-1]
		if !seen[next] {
			seen[next] = true
			stack = append(stack, frame{next, succs(next)})
		}
	}
	slices.Reverse(order)
	return order
}

// Reachable reports whether the entry reaches b.
func (g *Graph) Reachable(b *ir.Block) bool {
	_, ok := g.index[b]
	return ok
}

// Index returns the position of b in Blocks.
func (g *Graph) Index(b *ir.Block) int { return g.index[b] }

// Preds returns the reachable blocks that branch to b, each once, in the order of Blocks.
func (g *Graph) Preds(b *ir.Block) []*ir.Block { return g.preds[g.index[b]] }

// Dominates reports whether every path from the entry to b passes a. A block dominates itself.
func (g *Graph) Dominates(a, b *ir.Block) bool { return g.dom.Dominates(g.index[a], g.index[b]) }

// Idom returns the closest other block that dominates b, or nil for the entry.
func (g *Graph) Idom(b *ir.Block) *ir.Block {
	if i := g.index[b]; i > 0 {
		return g.Blocks[g.dom.Parent[i]]
	}
	return nil
}

// Frontiers returns for each block the joins at which its dominance ends.
func (g *Graph) Frontiers() map[*ir.Block][]*ir.Block {
	frontiers := map[*ir.Block][]*ir.Block{}
	for _, join := range g.Blocks {
		if len(g.Preds(join)) < 2 {
			continue
		}
		for _, b := range g.Preds(join) {
			for ; b != g.Idom(join); b = g.Idom(b) {
				if n := len(frontiers[b]); n > 0 && frontiers[b][n-1] == join {
					break
				}
				frontiers[b] = append(frontiers[b], join)
			}
		}
	}
	return frontiers
}

// Phis returns the PHIs at the start of b.
func Phis(b *ir.Block) []*ir.Instr {
	n := 0
	for n < len(b.Instrs) && b.Instrs[n].Op == ir.Phi {
		n++
	}
	return b.Instrs[:n:n]
}

// Incoming returns the value that phi takes on the edge from pred, or nil.
func Incoming(phi *ir.Instr, pred *ir.Block) ir.Value {
	if i := slices.Index(phi.Targets, pred); i >= 0 {
		return phi.Args[i]
	}
	return nil
}

// Users lists the instructions of f that use each instruction or parameter, once for each use.
func Users(f *ir.Func) map[ir.Value][]*ir.Instr {
	users := map[ir.Value][]*ir.Instr{}
	for in := range f.Instrs {
		for operand := range in.Operands {
			switch (*operand).(type) {
			case *ir.Instr, *ir.Param:
				users[*operand] = append(users[*operand], in)
			}
		}
	}
	return users
}
