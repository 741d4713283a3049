package search

import (
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/internal/scop/spmd"
	"github.com/polly-go/polly-go/ir"
)

// maxLaneCode bounds the instructions of a loop that runs in lanes as it stands.
const maxLaneCode = 4000

// fillLanes keeps the order, and vectorizes the loops that LLVM cannot: those with calls, gathers or
// loops on data, and those that carry a sum, a minimum or a scattered update.
//
//	for i                               for i by 8
//	  d = f(a[i])             ==>         d[0:8] = f(a[i:i+8])
//	  sum += d                            sum += d[0]; … sum += d[7]
func fillLanes(s *site, c *choice) {
	c.offer(s.draft().inLanes(), margin)
}

// inLanes returns a draft that has no vectors yet with some, or nil.
func (d *draft) inLanes() *draft {
	inStep := func(l *looptree.Loop) bool { return l != nil && l.Lanes() > 1 }
	if !d.costs.ExactVectors || slices.ContainsFunc(d.outer, inStep) || d.tree.Any(func(t *looptree.Tree) bool { return inStep(t.Loop) }) {
		return nil
	}
	if other := d.withLanes(d.tree); other != d {
		return other
	}
	return nil
}

// withLanes returns d with the best choice of vector loops in t, which is a part of its start.
func (d *draft) withLanes(t *looptree.Tree) *draft {
	inner := d
	for _, child := range t.Children {
		inner = inner.withLanes(child)
	}
	if t.Loop == nil || t.Loop.Source == nil && t.Body().HasLoop() {
		return inner
	}
	pieces, l := t.Pieces(), t.Loop
	g := d.g.subset(slices.DeleteFunc(slices.Clone(d.g.pieces), func(p *piece) bool {
		return !slices.ContainsFunc(pieces, func(other *looptree.Piece) bool { return other.Label == p.label })
	}))
	lanes, innermost := g.lanes(d.costs.VectorBytes), !d.holdsLoop(t, 1)
	if lanes < 2 || g.size() > maxLaneCode || l.Parallel && innermost && g.suitsLLVM() {
		return inner
	}
	if !l.Parallel && !d.needsOrder(g, t) {
		return inner
	}
	c := d.choose()
	c.offer(inner, 1)
	if !l.Parallel && innermost && g.widensItsData() {
		lanes *= 2
	}
	widths := []int{lanes}
	if slices.ContainsFunc(g.pieces, func(p *piece) bool { return p.box.HasLoop() }) || !l.Parallel && d.remainder(l, g.indices()).Selects {
		widths = append(widths, 2*lanes, 4*lanes)
	}
	name, start := l.Rows[pieces[0].Index].Name, d
	if d.canPeelEnds(t) {
		start = d.clone().apply(moves.Move{Statement: pieces[0].Label, Action: moves.Peel{Loop: name, At: name}})
	}
	for _, width := range widths {
		move := moves.Move{Statement: pieces[0].Label, Action: moves.Vectorize{Loop: name, Lanes: width, Ordered: !l.Parallel}}
		if width <= d.costs.VectorBytes {
			c.offerTransposed(start.clone().apply(move), margin)
		}
	}
	return c.draft
}

// widensItsData reports whether the widest values of g are wider than all its arrays, as when floats are summed
// in a double. The ordered remainder then has the wide ones, and the rest fills a vector only at twice the lanes.
func (g *group) widensItsData() bool {
	widest := 0
	for _, p := range g.pieces {
		widest = max(widest, p.box.LaneBytes)
	}
	return !g.anyRef(func(_ *statement, r *cost.Ref) bool { return len(r.Coefs) > 0 && int(r.Pitch) >= widest })
}

// suitsLLVM reports whether LLVM can vectorize the statements of g.
func (g *group) suitsLLVM() bool {
	return !slices.ContainsFunc(g.pieces, func(p *piece) bool { return !p.box.Plain || p.box.SetsErrno })
}

// needsOrder reports whether the sequential loop t, which holds g, is one for an ordered remainder. It is not if
// LLVM may vectorize it whole, as it does with sums of integers and values that are handed to the next iteration.
func (n *nest) needsOrder(g *group, t *looptree.Tree) bool {
	// An outer loop that repeats its inner ones over the same elements has nothing for the lanes.
	innermost := !n.holdsLoop(t, 1)
	if !innermost && g.anyRef(func(st *statement, r *cost.Ref) bool {
		return r.Write && !n.scalars[r.Array] && len(st.Coords) > t.Loop.Source.Depth+1
	}) {
		return false
	}
	r := n.remainder(t.Loop, g.indices())
	// A long inner loop with a part of the remainder runs whole for one lane after another.
	if st := g.heaviest().statement; !innermost && len(st.Coords) > t.Loop.Source.Depth+1 && !st.box.Exact.Has(len(st.Coords)-1) && r.Touches(st.Stmt) {
		return false
	}
	return !innermost || !g.suitsLLVM() || len(r.Ordered) == 0 || r.strict
}

func (g *group) indices() []int {
	var indices []int
	for _, st := range g.statements() {
		indices = append(indices, st.index)
	}
	return indices
}

// A remainder is that of some statements in one source loop.
type remainder struct {
	cost.Remainder
	// strict says that it has a recurrence which no compiler may reorder.
	strict bool
}

// remainder returns what must keep its order in l. Of a loop that is not the source's, it is an estimate.
func (n *nest) remainder(l *looptree.Loop, indices []int) *remainder {
	// Of loops that are fused, one that carries something speaks for all.
	first := n.statements[indices[max(0, slices.IndexFunc(indices, func(i int) bool {
		c := l.Rows[i].Coord
		return c >= 0 && n.carried[carrier{n.statements[i].Loops[c], i, i}]
	}))]]
	coord := l.Rows[first.index].Coord
	key := fmt.Sprint(coord, indices)
	if n.remainders[key] != nil {
		return n.remainders[key]
	}
	r := &remainder{}
	if n.remainders[key] = r; coord < 0 {
		return r
	}
	var touches []dataflow.Touch
	for _, i := range indices {
		touches = append(touches, n.statements[i].touches...)
	}
	closure := spmd.Analyze(touches, first.Loops[coord], n.context)
	r.Ordered, r.Selects = closure.Ordered(), true
	stores := 0
	for _, i := range indices {
		st := n.statements[i]
		r.Selects = r.Selects && (!r.Touches(st.Stmt) || len(st.Coords) == coord+1 && spmd.Selects(st.Stmt, func(in *ir.Instr) bool { return r.Ordered[in] }))
		for _, ref := range st.box.Refs {
			if access := st.Stmt.Accesses[ref.Access]; r.Ordered[access.Instr] && ref.Uses.Has(coord) && !n.scalars[ref.Array] {
				r.Selects, r.strict = false, r.strict || !ref.Write && closure.Recurs(access.Instr)
			} else if r.Ordered[access.Instr] && ref.Write {
				stores++
			}
		}
		for in := range st.Stmt.Body.Instrs {
			r.strict = r.strict || r.Ordered[in] && isStrict(in) && closure.Recurs(in)
		}
	}
	// A minimum of integers with its position.
	r.strict = r.strict || r.Selects && stores > 1
	return r
}

// isStrict reports whether in computes on floating-point numbers, and may not be reordered.
func isStrict(in *ir.Instr) bool {
	computes := in.Op.IsBinary() || in.Op == ir.FCmp || in.Op == ir.Call
	picks := in.Op == ir.FCmp || spmd.Picks(in)
	return computes && len(in.Args) > 0 && in.Args[0].Type().Kind == ir.Float &&
		!in.Flags.Has("fast") && !in.Flags.Has(map[bool]string{false: "reassoc", true: "nnan"}[picks])
}

// offerTransposed offers d, and then d with the loops unrolled that walk along a row in each lane of a vector.
func (c *choice) offerTransposed(d *draft, factor float64) {
	c.offer(d, factor)
	unrolled := d.clone()
	var visit func(t *looptree.Tree, vector *looptree.Loop, copies int)
	visit = func(t *looptree.Tree, vector *looptree.Loop, copies int) {
		if l := t.Loop; l != nil && l.Vector > 1 {
			vector = l
		} else if l != nil && vector != nil && l.Lanes() == 1 && !t.Body().HasLoop() {
			if first, count := t.Pieces()[0], d.pieceLength(t, vector, copies); count > 1 {
				unrolled.apply(moves.Move{Statement: first.Label, Action: moves.Jam{Loop: l.Rows[first.Index].Name, Copies: count}})
			}
		}
		if t.Loop != nil {
			copies *= max(t.Loop.Jam, 1)
		}
		for _, child := range t.Children {
			visit(child, vector, copies)
		}
	}
	if visit(d.tree, nil, 1); len(unrolled.moves) > len(d.moves) {
		c.offer(unrolled, factor)
	}
}

// pieceLength returns how many iterations of the innermost loop t make a piece to transpose, or 0 if it has none.
func (n *nest) pieceLength(t *looptree.Tree, vector *looptree.Loop, copies int) int {
	length, size := 0, 0
	for _, p := range t.Pieces() {
		st, along := n.statements[p.Index], t.Loop.Rows[p.Index].Coord
		if size += st.box.Size(); along < 0 || st.hints.NoUnroll || st.box.HasLoop() {
			return 0
		}
		for _, r := range st.box.Refs {
			if r.Array.Class == scop.Original && r.Step(along) == r.Bytes && r.Step(vector.Rows[p.Index].Coord) > r.Bytes {
				length = max(length, min(cost.PieceBytes/int(r.Bytes), vector.Vector))
				if st.box.Exact.Has(along) && st.box.Extents[along] <= cost.TinyLoop {
					length = int(st.box.Extents[along])
				}
			}
		}
	}
	if length*copies*size > maxCode {
		return 0
	}
	return length
}

// divergences returns what differs among the lanes along each coordinate, and refines the refs that
// compute their own address. It returns nil unless st is one for codegen's lanes alone.
func (n *nest) divergences(st *statement, refs []*cost.Ref) []*spmd.Divergence {
	if cost.Vectorizable(st.Stmt) || !spmd.Fits(st.Stmt) {
		return nil
	}
	flow := spmd.FlowOf(st.Stmt.Body)
	var along []*spmd.Divergence
	for c := range st.Coords {
		slopes := map[ir.Value]spmd.Slope{}
		for i, input := range st.Stmt.Inputs {
			slopes[st.Stmt.Body.Params[i]] = n.slope(input.Index, c)
		}
		d := flow.Diverge(func(v ir.Value) bool {
			return !slopes[v].IsFlat() || slices.ContainsFunc(refs, func(r *cost.Ref) bool {
				access := st.Stmt.Accesses[r.Access]
				return access.Exact && access.Instr == v && r.Uses.Has(c)
			})
		})
		for _, r := range refs {
			if access := st.Stmt.Accesses[r.Access]; !access.Exact && access.Instr.Call == nil && len(r.Coefs) > 0 {
				follow(r, c, d.SlopeOf(access.Instr.Args[len(access.Instr.Args)-1], n.Layout, slopes))
			}
		}
		along = append(along, d)
	}
	return along
}

// follow makes r move along coordinate c as its address does. What data points at is taken to be near.
func follow(r *cost.Ref, c int, address spmd.Slope) {
	for d := range r.Coefs {
		r.Coefs[d][c] = 0
	}
	step := address.Step / int64(r.Bytes)
	switch {
	case address.Irregular || address.Choices > 0 && step != 1:
		step, r.Gathered = 1, r.Gathered|1<<c
	case address.Choices > 0:
		r.Selected |= 1 << c
	}
	if r.Coefs[len(r.Coefs)-1][c], r.Pitch = step, r.Bytes; step == 0 {
		r.Uses &^= 1 << c
	}
}

// slope returns that of an index along the loop at depth c.
func (n *nest) slope(e *scop.Expr, c int) (sum spmd.Slope) {
	if e == nil {
		return sum
	}
	if e.Op == scop.OpAffine {
		for _, piece := range n.a.PwAff(e.Text).Pieces() {
			if piece.Value.Dim(isl.In) > c {
				step, even := slopeOf(piece.Value, c)
				sum = spmd.Slope{Step: int64(step), Irregular: sum.Irregular || !even || sum.Step != 0 && sum.Step != int64(step)}
			}
		}
		return sum
	}
	for i, arg := range e.Args {
		switch s := n.slope(arg, c); {
		case s.IsFlat() || e.Op == scop.OpAdd:
			sum = sum.Plus(s, 1)
		case e.Op == scop.OpMul && len(e.Args) == 2 && e.Args[1-i].Op == scop.OpConst:
			sum = sum.Plus(s, e.Args[1-i].Const)
		default:
			sum.Irregular = true
		}
	}
	return sum
}
