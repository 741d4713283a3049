package search

import (
	"math"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A dependence orders instances of two pieces that touch one cell.
type dependence struct {
	from, to *piece
	// pairs is { From[] -> To[] } and is not empty.
	pairs isl.Map
	// glued asks that the two stay in one loop.
	glued bool
	// commutes says that the two are updates which give the same result in either order. They may swap,
	// but not run at the same time.
	commutes  bool
	distances map[[2]isl.Aff]span
}

// A span is a range of distances. Those past maxDistance count as unbounded.
type span struct{ low, high float64 }

const maxDistance = 16

// distance returns the range of to - from, where these are functions of the two statements.
func (d *dependence) distance(from, to isl.Aff) span {
	key := [2]isl.Aff{from, to}
	s, ok := d.distances[key]
	if !ok {
		deltas := d.pairs.ApplyDomain(from.ToMap()).ApplyRange(to.ToMap()).Deltas()
		s = span{math.Inf(-1), math.Inf(1)}
		if low, ok := deltas.DimMinVal(0).Int64(); ok && low >= -maxDistance {
			s.low = float64(min(low, maxDistance))
			if high, ok := deltas.DimMaxVal(0).Int64(); ok && high <= maxDistance {
				s.high = float64(high)
			}
		}
		d.distances[key] = s
	}
	return s
}

// restricted returns d for some of its pairs, or nil if there are none.
func (d *dependence) restricted(from, to *piece, pairs isl.Map) *dependence {
	if pairs.IsEmpty() {
		return nil
	}
	return &dependence{from, to, pairs.Coalesce(), d.glued, d.commutes, map[[2]isl.Aff]span{}}
}

// A carrier says that a source loop carries a dependence between two statements, by their index.
type carrier struct {
	loop     *scop.Node
	from, to int
}

// wholeGroup returns all statements with their memory-based dependences, and notes in n.carried
// which source loops carry them.
func (n *nest) wholeGroup() *group {
	var pieces []*piece
	for _, st := range n.statements {
		pieces = append(pieces, &piece{statement: st, label: st.Stmt.Name, domain: st.Times.Domain()})
	}
	var dependences []*dependence
	updates := dataflow.Updates(n.a, n.model)
	for _, from := range pieces {
		for _, to := range pieces {
			if from.index > to.index && from.SharedLoops(to.Placed) == 0 {
				continue
			}
			for _, commutes := range []bool{false, true} {
				if d := n.dependence(from, to, func(x, y *scop.Access) bool { return updates.Commute(x, y) == commutes }); d != nil {
					d.commutes, dependences = commutes, append(dependences, d)
				}
			}
		}
	}
	return newGroup(pieces, dependences, nil)
}

// dependence returns the one between the chosen accesses of two pieces, or nil.
func (n *nest) dependence(from, to *piece, chosen func(x, y *scop.Access) bool) *dependence {
	var conflicts []isl.Map
	var seen [][3]isl.Text
	scalar := false
	for _, x := range from.touches {
		for _, y := range to.touches {
			// A load and a store of one element conflict with the same instances.
			key := [3]isl.Text{x.Access.Latest, y.Access.Latest, isl.Text(x.Array.Name)}
			if x.MayConflict(y) && chosen(x.Access, y.Access) && !slices.Contains(seen, key) {
				conflicts, seen, scalar = append(conflicts, x.SameCell(y)), append(seen, key), scalar || n.passesScalar(x)
			}
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	shared, pairs := from.SharedLoops(to.Placed), conflicts[0]
	for _, more := range conflicts[1:] {
		pairs = pairs.Union(more)
	}
	pairs = pairs.Coalesce()
	ordered := pairs.Space().EmptyMap()
	add := func(pairs isl.Map) bool {
		found := false
		for _, part := range pairs.BasicMaps() {
			if !part.ToMap().IntersectParams(n.context).IsEmpty() {
				ordered, found = ordered.Union(part.ToMap()), true
			}
		}
		return found
	}
	for d := range shared {
		if add(pairs.OrderLT(isl.In, d, isl.Out, d)) {
			n.carried[carrier{from.Loops[d], from.index, to.index}] = true
		}
		pairs = pairs.Equate(isl.In, d, isl.Out, d)
	}
	if from.index < to.index {
		add(pairs)
	}
	// Apart, statements that pass a scalar within one iteration would need an array for it.
	sameLoops := shared == len(from.Loops) && shared == len(to.Loops)
	glued := scalar && sameLoops && shared > 0 && !n.totals(to.statement, from.statement) || forbidsDistribution(from.Stmt, to.Stmt)
	return (&dependence{glued: glued}).restricted(from, to, ordered)
}

// totals reports whether st only adds up, or picks among, what a sweep in place has computed in rows. That is worth an array.
func (n *nest) totals(st, sweep *statement) bool {
	updates := func(st *statement, test func(*cost.Ref) bool) bool {
		return slices.ContainsFunc(st.box.Refs, func(w *cost.Ref) bool {
			return w.Write && test(w) && slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return !r.Write && r.Array == w.Array })
		})
	}
	last := len(st.Loops) - 1
	isFixed := func(r *cost.Ref) bool { return !r.Uses.Has(last) && !r.Uses.Has(last-1) }
	return last > 0 && updates(st, isFixed) && !slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Write && !isFixed(r) }) &&
		updates(sweep, func(r *cost.Ref) bool { return r.Uses.Has(last) && !n.scalars[r.Array] })
}

// passesScalar reports whether t touches a scalar that no deeper loop uses.
func (n *nest) passesScalar(t dataflow.Touch) bool {
	return n.scalars[t.Array] && !slices.ContainsFunc(n.statements, func(st *statement) bool {
		return len(st.Loops) > len(t.Loops) && slices.ContainsFunc(st.touches, func(u dataflow.Touch) bool { return u.Array == t.Array })
	})
}

func forbidsDistribution(x, y *scop.Stmt) bool {
	return slices.ContainsFunc(x.Loops, func(l *scop.SourceLoop) bool { return l.Keep.NoDistribute && slices.Contains(y.Loops, l) })
}
