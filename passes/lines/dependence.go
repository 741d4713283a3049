package lines

import (
	"slices"

	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/expansion"
)

// crosses reports whether a loop carries a dependence among some footprints.
func (n *nest) crosses(loop *scop.Node, prints []dataflow.Touch) bool {
	for range dataflow.Crossings(prints, loop, n.context) {
		return true
	}
	return false
}

// hasRecurrence reports whether a long loop inside loop carries a dependence, so that LLVM cannot vectorize it.
func (n *nest) hasRecurrence(loop *scop.Node) bool {
	var tried []*scop.Node
	for _, r := range n.runs {
		for d := r.Depth(loop) + 1; d > 0 && d < len(r.Loops); d++ {
			if inner := r.Loops[d]; !slices.Contains(tried, inner) && extentOf(r, d) > cost.TinyLoop {
				if tried = append(tried, inner); n.carries(inner) {
					return true
				}
			}
		}
	}
	return false
}

// carries reports whether an iteration of a loop needs another, and does not merely reuse its scalars.
func (n *nest) carries(loop *scop.Node) bool {
	return slices.ContainsFunc(n.Scop.Arrays, func(array *scop.Array) bool {
		prints := n.printsOf(array)
		return n.crosses(loop, prints) && (array.Class == scop.Original || expansion.FindScratch(n.Arena, n.Scop, prints, loop, array) == nil)
	})
}

func (n *nest) printsOf(array *scop.Array) []dataflow.Touch {
	return slices.DeleteFunc(slices.Clone(n.prints), func(t dataflow.Touch) bool { return t.Array != array })
}

// separate finds the arrays that each lane needs a copy of, and reports whether that makes the lanes independent.
func (n *nest) separate(c *choice) bool {
	for _, array := range n.Scop.Arrays {
		prints := n.printsOf(array)
		shared := n.crosses(c.loop, prints)
		// What the loop allocates would otherwise take memory for all its iterations.
		if !shared && (array.Class != scop.Heap || !slices.ContainsFunc(prints, func(t dataflow.Touch) bool { return t.Depth(c.loop) >= 0 })) {
			continue
		}
		scratch := expansion.FindScratch(n.Arena, n.Scop, prints, c.loop, array)
		if scratch == nil {
			return false
		}
		c.scratch = append(c.scratch, scratch)
	}
	return true
}
