package spmd

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A Wave runs the rows of a recurrence in two dimensions in lanes, each Lag columns behind the one above:
//
//	for i                                         lane 0:  . . . x
//	  for j                                ==>    lane 1:  . . x
//	    d[i][j] = f(d[i-1][j], d[i][j-1])         lane 2:  . x
//
// The rows take turns up to the first step that all of them have, and again after the last. In between, what one lane
// computes reaches the others in registers.
type Wave struct {
	Lag int64
	// Rows has the statements of the inner loop for each kind of row. Where buffers are swapped there are
	// several kinds, which follow each other in turn and have the same instructions.
	Rows [][]*scop.Stmt
	// Trailing has the statements that run after the inner loop of their row.
	Trailing map[*scop.Stmt]bool
	// Routes has one for each access of each statement in a row.
	Routes [][]Route
}

// A Route says where the values of an access are while the lanes run in step.
type Route struct {
	Via Via
	// Stmt and Access number the write that a Passed read takes its values from.
	Stmt, Access int
	// Rows and Columns say how much earlier that runs, or how much later an Overwritten element is written again.
	Rows, Columns int64
	// Operator is that of an Extreme.
	Operator dataflow.Operator
}

// Via is the kind of a [Route].
type Via int

// The kinds of route.
const (
	// Memory is for reads of what no lane has written, and for writes that last.
	Memory Via = iota
	// Own is for a scalar that each row has to itself.
	Own
	// Extreme is for the least or the greatest of some numbers, if any order gives the same, which each lane finds on its own.
	Extreme
	Passed
	Overwritten
)

// Steps returns the distance of a route in steps of the wave.
func (w *Wave) Steps(r Route) int64 { return w.Lag*r.Rows + r.Columns }

// Reach returns the most steps over which a value passes, and the most rows above the lanes from which one is
// read only under a condition. If those rows have run, that is safe without the condition.
func (w *Wave) Reach() (steps int64, rowsAbove int) {
	for i, st := range w.Rows[0] {
		for access, route := range w.Routes[i] {
			if steps = max(steps, w.Steps(route)); route.Via == Passed && st.Accesses[access].Instr.Block != st.Body.Blocks[0] {
				rowsAbove = max(rowsAbove, int(route.Rows))
			}
		}
	}
	return steps, rowsAbove
}

const (
	maxLag = 3
	// maxReach bounds the rows and the columns of a route, and so the registers that it takes.
	maxReach = 4
)

// A waveFinder looks at the runs in one loop.
type waveFinder struct {
	*dataflow.Analysis
	*Wave
	// depth is that of the loop, and inner has the runs of each kind of row.
	depth   int
	inner   [][]*dataflow.Run
	touches []*dataflow.Touch
	// columns gives { Stmt[] -> [outer loops, row, column] }. What runs beside the inner loop is just past its ends.
	columns map[*dataflow.Run]isl.Map
	own     func(*scop.Array) bool
}

// FindWave returns how a loop of s can run as one, or nil. The function own tells the scalars that each row has to itself.
func FindWave(a *isl.Arena, s *scop.Scop, loop *scop.Node, own func(*scop.Array) bool) *Wave {
	f := &waveFinder{Wave: &Wave{Trailing: map[*scop.Stmt]bool{}}, own: own, columns: map[*dataflow.Run]isl.Map{}}
	if !f.findKinds(s, loop) {
		return nil
	}
	f.Analysis = dataflow.Analyze(a, s)
	var beside []*dataflow.Run
	f.inner = make([][]*dataflow.Run, len(f.Rows))
	for _, st := range s.Stmts {
		for _, access := range st.Accesses {
			for _, t := range f.Of(access) {
				if t.Depth(loop) < 0 {
					continue
				}
				if f.touches = append(f.touches, t); len(t.Loops) == f.depth+1 && !slices.Contains(beside, t.Run) {
					beside = append(beside, t.Run)
				}
			}
		}
	}
	if !f.placeInner() || slices.ContainsFunc(beside, func(r *dataflow.Run) bool { return !f.placeBeside(r) }) || !f.findRoutes() || !f.findLag() {
		return nil
	}
	return f.Wave
}

// findKinds reports whether the loop holds just statements, and inner loops that are all alike.
func (f *waveFinder) findKinds(s *scop.Scop, loop *scop.Node) bool {
	var loops []*scop.Node
	seen := map[string]bool{}
	for _, leaf := range s.Schedule.Leaves() {
		if leaf.Depth(loop) < 0 {
			continue
		}
		st := s.Stmt(leaf.Stmt)
		if f.depth = leaf.Depth(loop); len(leaf.Loops) > f.depth+2 || seen[leaf.Stmt] {
			return false
		}
		if seen[leaf.Stmt] = true; len(leaf.Loops) == f.depth+1 {
			continue
		}
		inner := leaf.Loops[f.depth+1]
		if !Fits(st) || st.HasLoop() || inner.Loop.Lanes() > 1 || inner.Loop.Threads {
			return false
		}
		if !slices.Contains(loops, inner) {
			loops, f.Rows = append(loops, inner), append(f.Rows, nil)
		}
		f.Rows[len(loops)-1] = append(f.Rows[len(loops)-1], st)
	}
	return len(loops) > 0 && !slices.ContainsFunc(f.Rows[1:], func(row []*scop.Stmt) bool { return !slices.EqualFunc(row, f.Rows[0], areTwins) })
}

// areTwins reports whether two statements differ at most in their instances, and in what they reach.
func areTwins(x, y *scop.Stmt) bool {
	return code(x) == code(y) && slices.EqualFunc(x.Inputs, y.Inputs, func(p, q scop.Input) bool {
		return scop.Input{Value: p.Value}.Equal(scop.Input{Value: q.Value}) && (p.Index == nil) == (q.Index == nil)
	}) && slices.EqualFunc(x.Accesses, y.Accesses, func(p, q *scop.Access) bool { return p.Mode == q.Mode && p.Exact == q.Exact })
}

// code returns the text of a body without its names and its places in the source.
func code(st *scop.Stmt) string {
	body, count := st.Body.Clone(), 0
	next := func() string { count++; return "v" + strconv.Itoa(count) }
	body.Name = "body"
	for _, p := range body.Params {
		p.Name = next()
	}
	for _, b := range body.Blocks {
		b.Name = next()
		for _, in := range b.Instrs {
			if in.Meta = nil; in.Name != "" {
				in.Name = next()
			}
		}
	}
	return body.String()
}

// placeInner reports whether the statements of an inner loop all have the same iterations, and the kinds of row take turns.
func (f *waveFinder) placeInner() bool {
	for kind, row := range f.Rows {
		for _, st := range row {
			i := slices.IndexFunc(f.touches, func(t *dataflow.Touch) bool { return t.Stmt == st })
			if i < 0 {
				return false
			}
			run := f.touches[i].Run
			f.inner[kind], f.columns[run] = append(f.inner[kind], run), run.Times
			if mine, first := run.Times.Range(), f.inner[kind][0].Times.Range(); !f.Covers(mine, first) || !f.Covers(first, mine) {
				return false
			}
		}
		rows := f.rowsOf(f.inner[kind][0])
		if kind > 0 && !f.Covers(f.rowsOf(f.inner[kind-1][0]), rows.Apply(moved(rows.Space(), f.depth, -1))) ||
			slices.ContainsFunc(f.inner[:kind], func(other []*dataflow.Run) bool { return !f.Never(rows.Intersect(f.rowsOf(other[0]))) }) {
			return false
		}
	}
	return true
}

func (f *waveFinder) rowsOf(r *dataflow.Run) isl.Set { return r.Prefix(f.depth + 1).Range() }

// moved returns the map that adds offsets to the dimensions of a space from first on.
func moved(space isl.Space, first int, offsets ...int64) isl.Map {
	m := space.UniverseSet().ToMapDomain()
	for d := range space.Dim(isl.Out) {
		x := space.Var(isl.Out, d)
		if first <= d && d < first+len(offsets) {
			x = x.AddConstantInt(int(offsets[d-first]))
		}
		m = m.FlatRangeProduct(x.ToMap())
	}
	return m
}

// placeBeside reports whether a statement outside the inner loops runs either ahead of them in all rows, or after them.
func (f *waveFinder) placeBeside(r *dataflow.Run) bool {
	leads, columns := false, r.Times.AddDims(isl.Out, 1).Space().EmptyMap()
	for _, runs := range f.inner {
		loop := runs[0]
		if f.Never(f.rowsOf(r).Intersect(f.rowsOf(loop))) {
			continue
		}
		all := loop.Times.Range().ToMapRange().MoveDims(isl.In, 0, isl.Out, 0, f.depth+1) // { [outer loops, row] -> [column] }
		var end isl.Map
		if r.Index < loop.Index {
			leads, end = true, all.Lexmin().ApplyRange(moved(all.Space().Range(), 0, -1))
		} else {
			f.Trailing[r.Stmt], end = true, all.Lexmax().ApplyRange(moved(all.Space().Range(), 0, 1))
		}
		columns = columns.Union(r.Times.FlatRangeProduct(r.Times.ApplyRange(end)))
	}
	f.columns[r] = columns
	return !leads || !f.Trailing[r.Stmt]
}

// place returns the kind of row that a touch of an inner loop is in, and the number of its statement there; or else -1.
func (f *waveFinder) place(t *dataflow.Touch) (kind, stmt int) {
	for kind, runs := range f.inner {
		if stmt := slices.Index(runs, t.Run); stmt >= 0 {
			return kind, stmt
		}
	}
	return -1, -1
}

// distances returns { [rows, columns] } for those of some pairs, { From[] -> To[] }, that share the outer loops.
func (f *waveFinder) distances(from, to *dataflow.Touch, pairs isl.Map) isl.Set {
	times := pairs.IntersectParams(f.Context).ApplyDomain(f.columns[from.Run]).ApplyRange(f.columns[to.Run])
	for d := range f.depth {
		times = times.Equate(isl.In, d, isl.Out, d)
	}
	return times.Deltas().ProjectOut(isl.Out, 0, f.depth)
}

// findLag sets the least lag with which no row gets ahead of what it needs from an earlier one.
func (f *waveFinder) findLag() bool {
	f.Lag = 1
	for _, from := range f.touches {
		for _, to := range f.touches {
			_, first := f.place(from)
			_, second := f.place(to)
			if !from.MayConflict(*to) || f.own(from.Array) || first >= 0 && f.Routes[first][from.Ref.Access].Via == Extreme {
				continue
			}
			// In one step the lanes all read before any writes, if the body does so.
			least := 1
			if first < 0 || second < 0 || !from.Access.IsWrite() && (first < second || first == second && from.Ref.Access < to.Ref.Access) {
				least = 0
			}
			later := f.distances(from, to, from.SameCell(*to)).LowerBoundInt(isl.Out, 0, 1)
			for !later.IsDisjoint(f.Arena.Set(isl.Text(fmt.Sprintf("{ [i, j] : %d * i + j < %d }", f.Lag, least)))) {
				if f.Lag++; f.Lag > maxLag {
					return false
				}
			}
		}
	}
	return true
}
