package cfg

import (
	"slices"

	"github.com/polly-go/polly-go/ir"
)

// A Loop is a natural loop: a header, and the blocks that it dominates and that lead back to it.
type Loop struct {
	Header *ir.Block
	// Latches are the blocks that branch back to the header.
	Latches []*ir.Block
	// Blocks includes those of inner loops, in reverse post-order.
	Blocks   []*ir.Block
	Parent   *Loop
	Children []*Loop
	// Depth is 1 for a loop without a parent.
	Depth int
}

// Contains reports whether inner is l or lies inside it. A nil loop stands for the whole function.
func (l *Loop) Contains(inner *Loop) bool {
	for l != nil && inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return l == nil || l == inner
}

// A Forest holds the natural loops of a function.
type Forest struct {
	// All lists the loops in the order of their headers, so outer ones come first.
	All       []*Loop
	innermost map[*ir.Block]*Loop
}

// Of returns the innermost loop around b, or nil.
func (f *Forest) Of(b *ir.Block) *Loop { return f.innermost[b] }

// Holds reports whether b lies in l.
func (f *Forest) Holds(l *Loop, b *ir.Block) bool { return l.Contains(f.Of(b)) }

// Number returns that of the first loop among some blocks, counting all of the function from 1, or 0 if they have none.
// Plans and profiles know a nest by it.
func (f *Forest) Number(blocks []*ir.Block) int {
	return 1 + slices.IndexFunc(f.All, func(l *Loop) bool { return slices.Contains(blocks, l.Header) })
}

// Headed returns the loop whose header is b, or nil.
func (f *Forest) Headed(b *ir.Block) *Loop {
	if l := f.Of(b); l != nil && l.Header == b {
		return l
	}
	return nil
}

// Loops finds the natural loops. A cycle with several entries is not one; see [Graph.ClosesIrreducible].
func (g *Graph) Loops() *Forest {
	f := &Forest{innermost: map[*ir.Block]*Loop{}}
	for _, header := range slices.Backward(g.Blocks) {
		var latches []*ir.Block
		for _, p := range g.Preds(header) {
			if g.Dominates(header, p) {
				latches = append(latches, p)
			}
		}
		if latches != nil {
			f.collect(g, &Loop{Header: header, Latches: latches})
		}
	}
	slices.Reverse(f.All)
	for _, l := range f.All {
		l.Depth = 1
		if l.Parent != nil {
			l.Depth += l.Parent.Depth
			l.Parent.Children = append(l.Parent.Children, l)
		}
	}
	for _, b := range g.Blocks {
		for l := f.Of(b); l != nil; l = l.Parent {
			l.Blocks = append(l.Blocks, b)
		}
	}
	return f
}

// collect walks back from the latches of l and adopts the inner loops that it meets.
func (f *Forest) collect(g *Graph, l *Loop) {
	f.All = append(f.All, l)
	f.innermost[l.Header] = l
	for work := slices.Clone(l.Latches); len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		inner := f.innermost[b]
		if inner == nil {
			f.innermost[b] = l
			work = append(work, g.Preds(b)...)
			continue
		}
		for inner.Parent != nil {
			inner = inner.Parent
		}
		if inner != l {
			inner.Parent = l
			work = append(work, g.Preds(inner.Header)...)
		}
	}
}

// ClosesIrreducible reports whether an edge from b closes a cycle that has more than one entry.
func (g *Graph) ClosesIrreducible(b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs(), func(to *ir.Block) bool { return g.Index(to) <= g.Index(b) && !g.Dominates(to, b) })
}
