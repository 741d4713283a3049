package expander

import (
	"math/bits"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A layout is a smaller shape for an expanded array. It takes a cell to be live from its first
// access to its last, which for such an array loses little and needs no dataflow.
type layout struct {
	an      *dataflow.Analysis
	array   *scop.Array
	touches []*dataflow.Touch
	// loops enclose all touches, and visits is { Array[] -> Time[] } for those loops.
	loops  []*scop.Node
	visits isl.Map

	// private counts the loops whose iterations share no cell.
	private int
	// subscripts is { [Time[] of those loops, old subscripts] -> [new subscripts] }.
	subscripts isl.Map
	sizes      []*scop.Expr
	// narrowed says that some dimension is kept, but shorter.
	narrowed bool
}

func chooseLayout(an *dataflow.Analysis, array *scop.Array) *layout {
	l := &layout{an: an, array: array, touches: an.Touching(array)}
	l.loops = l.touches[0].Loops
	for _, t := range l.touches {
		l.loops = l.loops[:min(len(l.loops), t.SharedLoops(l.touches[0].Placed))]
	}
	for i, t := range l.touches {
		if visits := t.Cells.Reverse().ApplyRange(t.Prefix(len(l.loops))); i == 0 {
			l.visits = visits
		} else {
			l.visits = l.visits.Union(visits).Coalesce()
		}
	}
	private := len(l.loops)
	for private > 0 && !l.visitsAt(private).IsSingleValued() {
		private--
	}
	l.fit(private)
	return l
}

// visitsAt returns { Array[] -> Time[] } for the first depth loops.
func (l *layout) visitsAt(depth int) isl.Map {
	return l.visits.ProjectOut(isl.Out, depth, len(l.loops)-depth)
}

// fit shrinks each dimension to its extent within one iteration of the first private loops, among
// cells whose earlier subscripts agree. So two cells that are live together stay apart.
func (l *layout) fit(private int) {
	used := l.visitsAt(private).Reverse().ResetTupleID(isl.Out) // { Time[] -> [subscripts] }
	space := used.Wrap().Flatten().Space()
	l.private, l.subscripts, l.sizes, l.narrowed = private, space.UniverseSet().ToMapDomain(), nil, false
	live, slides := l.window()
	for d, size := range l.array.Sizes {
		along := dimension(used, d)
		if along.IsSingleValued() {
			continue
		}
		subscript := space.Var(isl.Out, private+d).ToPwAff()
		extent, narrower := extentOf(size), false
		if origin, n, ok := boxOf(along); ok && n < extent {
			subscript = subscript.Sub(origin.ToPwAff().AddDims(isl.In, l.array.Rank()-d))
			extent, narrower = n, true
		}
		if slides && (d < l.array.Rank()-1 || !l.hasVectors()) {
			// A power of two makes the remainder cheap.
			if _, n, ok := boxOf(dimension(live, d)); ok && ceilPow2(n) < extent {
				extent, narrower = ceilPow2(n), true
				subscript = space.Var(isl.Out, private+d).ModVal(l.an.Arena.Int(extent)).ToPwAff()
			}
		}
		if narrower {
			size = scop.Const(extent)
		}
		if extent > 1 {
			l.subscripts, l.sizes = l.subscripts.FlatRangeProduct(subscript.ToMap()), append(l.sizes, size)
			l.narrowed = l.narrowed || narrower
		}
	}
}

// window returns { Time[] -> [subscripts] }: the cells that are live in each iteration of the loop
// just inside the private ones. It reports false unless that loop runs one iteration after the other.
func (l *layout) window() (isl.Map, bool) {
	d := l.private
	if d == len(l.loops) || l.loops[d].Loop.Parallel || l.loops[d].Loop.Lanes() > 1 {
		return isl.Map{}, false
	}
	visits := l.visitsAt(d + 1)
	later := visits.Space().Range().MapFromSet().UniverseMap().OrderLE(isl.In, d, isl.Out, d)
	for outer := range d {
		later = later.Equate(isl.In, outer, isl.Out, outer)
	}
	live := visits.ApplyRange(later).Coalesce().Intersect(visits.ApplyRange(later.Reverse()).Coalesce())
	return live.Reverse().ResetTupleID(isl.Out), true
}

// hasVectors reports whether the array is accessed in a vector loop, which needs adjacent cells.
func (l *layout) hasVectors() bool {
	return slices.ContainsFunc(l.touches, func(t *dataflow.Touch) bool {
		return slices.ContainsFunc(t.Loops, func(n *scop.Node) bool { return n.Loop.Vector > 1 })
	})
}

// dimension turns { Time[] -> [subscripts] } into { [Time[], the first d subscripts] -> [the next] }.
func dimension(cells isl.Map, d int) isl.Map {
	cells = cells.ProjectOut(isl.Out, d+1, cells.Dim(isl.Out)-d-1)
	return cells.MoveDims(isl.In, cells.Dim(isl.In), isl.Out, 0, d)
}

// maxExtent is the greatest extent that is worth a constant size in place of the true one.
const maxExtent = 1 << 16

func boxOf(along isl.Map) (origin isl.Aff, size int64, ok bool) {
	origin, extent, ok := along.RangeBox()
	if !ok {
		return origin, 0, false
	}
	size, ok = extent.Int64()
	return origin, size, ok && size <= maxExtent
}

func extentOf(size *scop.Expr) int64 {
	if size.Op == scop.OpConst {
		return size.Const
	}
	return maxExtent + 1
}

func ceilPow2(n int64) int64 { return 1 << bits.Len64(uint64(n-1)) }

func (l *layout) isSmaller() bool {
	return l.private > 0 || l.narrowed || len(l.sizes) < l.array.Rank()
}

func (l *layout) apply() {
	moves := map[*scop.Access]isl.UnionMap{}
	for _, t := range l.touches {
		cells := t.Prefix(l.private).FlatRangeProduct(t.Cells).ApplyRange(l.subscripts).SetTupleName(isl.Out, l.array.Name)
		// All leaves of an access move at once, since the array changes its rank.
		others, started := moves[t.Access]
		if !started {
			others = l.elsewhere(t)
		}
		moves[t.Access] = others.Union(cells.ToUnion())
	}
	for _, t := range l.touches {
		t.Access.SetRelation(l.an.Arena, t.Stmt, moves[t.Access])
	}
	l.array.Sizes, l.array.Private = l.sizes, l.private
	if len(l.sizes) == 0 {
		l.array.Class = scop.Register
	}
	l.an.Refresh()
}

// elsewhere returns the part of the access of t that reaches other arrays.
func (l *layout) elsewhere(t *dataflow.Touch) isl.UnionMap {
	return t.Access.Relation(l.an.Arena, t.Stmt).SubtractRange(t.Cells.Space().Range().UniverseSet().ToUnion())
}

// assumeWritten has the guard rule out sizes at which a cell is read that nothing writes: it would get the value of
// another. The extents of one of flang's temporaries are not known to be those of its loops.
func (l *layout) assumeWritten() bool {
	a, s := l.an.Arena, l.an.Scop
	read := l.touches[0].Cells.Space().Range().EmptySet()
	written := read
	for _, t := range l.touches {
		if t.Access.IsWrite() {
			written = written.Union(t.Cells.Range())
		} else {
			read = read.Union(t.Cells.Range())
		}
	}
	unwritten := read.Subtract(written.Coalesce()).Params()
	if l.an.Never(unwritten) {
		return true
	}
	if s.Context(a).IsSubset(unwritten) {
		return false
	}
	s.Assumed = a.Set(s.Assumed).Subtract(unwritten).Coalesce().Text()
	return true
}
