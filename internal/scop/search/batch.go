package search

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
)

// A batch of square matrices, whose order is known only at run time, may well be one of tiny ones. Tiles and vectors
// do nothing for those, but with a constant order LLVM unrolls the loops and keeps the elements in registers:
//
//	for b                                     if (n == 2) for b { … }
//	  for i < n  for j < n  …         ==>     else if (n == 3) for b { … }
//	                                          else the plan for large matrices

// maxUnrolled bounds the instructions that LLVM makes of one version.
const maxUnrolled = 6000

// orderOfBatch returns the parameter that bounds all the loops within an outer one over matrices, or "".
func (n *nest) orderOfBatch() string {
	st := n.whole.heaviest().statement
	last := len(st.Coords) - 1
	if last < 2 {
		return ""
	}
	order := st.sizeOf(last).params
	first := slices.IndexFunc(st.Coords, func(c isl.Aff) bool { return st.extentOf(c).params == order })
	if first < 1 || first == last || !n.hasParam(order) || len(n.smallOrders(order)) == 0 {
		return ""
	}
	for c := first; c < last; c++ {
		if st.sizeOf(c).params != order {
			return ""
		}
	}
	some := func(test func(*cost.Ref) bool) bool {
		return slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Array.Class == scop.Original && test(r) })
	}
	// In a loop over time the matrices stay the same, and the planes of a grid have neighbours or no reuse.
	if !some(func(r *cost.Ref) bool {
		return r.Uses.Has(first-1) && (r.Uses.Has(last) || r.Uses.Has(last-1)) && len(r.Coefs) > 1
	}) ||
		!some(func(r *cost.Ref) bool { return r.Uses.Has(last) != r.Uses.Has(last-1) }) || some((*cost.Ref).HasNeighbours) {
		return ""
	}
	return order
}

// channelCount returns the parameter that is both the length of a loop and the size of a pixel in an image of bytes, or "".
func (n *nest) channelCount() string {
	st := n.whole.heaviest().statement
	for c := 2; c < len(st.Coords); c++ {
		count := n.lengthOf(st, c)
		if count != "" && st.sizeOf(0).params != count && slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool {
			strides := r.Array.Strides
			return r.Bytes == 1 && r.Step(c) == 1 && len(strides) > 2 && strides[len(strides)-2].Key() == scop.ParamExpr(count).Key()
		}) {
			return count
		}
	}
	return ""
}

// smallSize returns a parameter whose small values are worth versions, and those; or else "".
func (n *nest) smallSize() (string, []int64) {
	if order := n.orderOfBatch(); order != "" {
		return order, n.smallOrders(order)
	}
	count := n.channelCount()
	if usual, known := n.Expected[count]; known && usual <= cost.TinyLoop {
		return count, []int64{usual}
	} else if known {
		return "", nil
	}
	return count, []int64{1, 3, 4}
}

// smallOrders returns the values of such a parameter that are worth a version.
func (n *nest) smallOrders(order string) (values []int64) {
	for value := int64(2); value <= cost.TinyLoop; value++ {
		size := 0.0
		for _, st := range n.statements {
			copies := 1.0
			for c := range st.Coords {
				if st.sizeOf(c).params == order {
					copies *= float64(value)
				}
			}
			size += copies * float64(st.box.Size())
		}
		if usual, known := n.Expected[order]; size <= maxUnrolled && (!known || value == usual) {
			values = append(values, value)
		}
	}
	return values
}

// smallModel returns the source's order, for just the values that have a version.
func (s *Schedule) smallModel() *scop.Scop {
	small, values := s.unscheduled.Clone(), s.withVersion()
	small.Assumed = s.a.Set(small.Assumed).IntersectParams(values).Coalesce().Text()
	small.Worthwhile, small.Changed = scop.Holds(values), true
	s.specialize(small)
	return small
}
