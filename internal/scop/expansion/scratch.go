package expansion

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// A Scratch is an array that the iterations of a loop share, though none sees what another has written.
// Unlike [Privatize] it is found from footprints alone, which makes it affordable in a body of thousands of accesses.
//
//	for j                            for j
//	  for i  t[i] = f(t[i-1])   ==>    own[0] = t[0]
//	                                   for i  own[i] = f(own[i-1])
//	                                   if (j is the last)  t[1:] = own[1:]
type Scratch struct {
	Array  *scop.Array
	loop   *scop.Node
	prints []dataflow.Touch
	// depth counts loop and those around it.
	depth int
	// initial and final are { Time[] -> Array[] }: the cells that an iteration takes from before the loops, and
	// those that it leaves for later code.
	initial, final isl.Map
}

// FindScratch returns nil unless array is one. Only an array of the program may be touched outside the loop as well.
func FindScratch(a *isl.Arena, s *scop.Scop, prints []dataflow.Touch, loop *scop.Node, array *scop.Array) *Scratch {
	prints = slices.DeleteFunc(slices.Clone(prints), func(t dataflow.Touch) bool { return t.Array != array })
	all := len(prints)
	prints = slices.DeleteFunc(prints, func(t dataflow.Touch) bool { return t.Depth(loop) < 0 })
	shared := len(prints) < all
	if array.Rows != nil || array.Private > 0 || array.Class == scop.Register && array.LiveOut || shared && array.Class != scop.Original ||
		slices.ContainsFunc(accessesTo(array, prints), func(access *scop.Access) bool { return !access.Exact }) {
		return nil
	}
	x, context := &Scratch{Array: array, loop: loop, prints: prints, depth: prints[0].Depth(loop) + 1}, s.Context(a)
	sure := slices.DeleteFunc(slices.Clone(prints), func(t dataflow.Touch) bool { return t.Access.Mode != scop.MustWrite })
	x.initial = x.byIteration(prints[0], prints[0].Cells).Space().EmptyMap()
	written, killed := x.initial, x.initial
	for _, t := range prints {
		if t.Access.IsWrite() {
			written = written.Union(x.byIteration(t, t.Cells)).Coalesce()
		} else if exposed := dataflow.Exposed(t, sure, x.depth); !exposed.IntersectParams(context).IsEmpty() {
			// The copy would load what a condition may keep the original from loading.
			if array.Class != scop.Original || len(t.Stmt.Body.Blocks) > 1 {
				return nil
			}
			x.initial = x.initial.Union(x.byIteration(t, exposed)).Coalesce()
		}
	}
	if !x.initial.Range().Intersect(written.Range()).IntersectParams(context).IsEmpty() {
		return nil
	}
	if x.final = killed; !array.LiveOut && !shared {
		return x
	}
	for _, t := range sure {
		killed = killed.Union(x.byIteration(t, t.Cells)).Coalesce()
	}
	// What else touches the array may do so after each run of the loop.
	outer := 0
	if shared {
		outer = x.depth - 1
	}
	last := written.Domain().ToMapRange().MoveDims(isl.In, 0, isl.Out, 0, outer).Lexmax().Wrap().Flatten()
	byRun := func(cells isl.Map) isl.Map { return cells.ProjectOut(isl.In, outer, x.depth-outer) }
	if x.final = killed.IntersectDomain(last); !byRun(written).IntersectParams(context).IsSubset(byRun(x.final)) {
		return nil
	}
	return x
}

// byIteration turns some cells of t into { Time[] -> Array[] }.
func (x *Scratch) byIteration(t dataflow.Touch, cells isl.Map) isl.Map {
	return cells.ApplyDomain(t.Prefix(x.depth))
}

// accessesTo returns all accesses that the footprints of an array stand for.
func accessesTo(array *scop.Array, prints []dataflow.Touch) (accesses []*scop.Access) {
	for i, t := range prints {
		if i > 0 && prints[i-1].Stmt == t.Stmt {
			continue
		}
		for _, access := range t.Stmt.Accesses {
			if access.MayReach(array) {
				accesses = append(accesses, access)
			}
		}
	}
	return accesses
}

// Privatize gives each iteration a copy of its own.
func (x *Scratch) Privatize(a *isl.Arena, s *scop.Scop) {
	if x.Array.Class == scop.Register {
		x.Array.Private = x.depth
		return
	}
	// An array that the loop allocates has a part for each iteration.
	leading := 0
	for leading < min(x.depth, x.Array.Rank()) && x.Array.Class == scop.Heap && x.countsLoop(leading) {
		leading++
	}
	local := x.initial.Space().Range().UniverseSet().Identity().ProjectOut(isl.Out, 0, leading).ResetTupleID(isl.Out)
	used := x.initial.Range()
	for _, t := range x.prints {
		used = used.Union(t.Cells.Range()).Coalesce()
	}
	shift, sizes := box(used.Apply(local))
	own := s.NewStorage(x.Array, sizes)
	own.Private = x.depth
	move := local.ApplyRange(shift).SetTupleName(isl.Out, own.Name)
	accesses, moved := accessesTo(x.Array, x.prints), map[isl.Text]isl.Text{}
	for _, access := range accesses {
		if moved[access.Latest] == "" {
			all := a.UnionMap(access.Latest)
			moved[access.Latest] = all.SubtractRange(move.Domain().Space().UniverseSet().ToUnion()).Union(all.ApplyRange(move.ToUnion())).Text()
		}
		access.Latest = moved[access.Latest]
	}
	if cells := x.initial.RangeMap().FlattenDomain(); !cells.IsEmpty() {
		x.loop.Children = slices.Insert(x.loop.Children, 0, x.copyLoops(a, s, accesses[0], "_in", cells, cells.ApplyRange(move)))
	}
	if cells := x.final.RangeMap().FlattenDomain(); !cells.IsEmpty() {
		x.loop.Children = append(x.loop.Children, x.copyLoops(a, s, accesses[0], "_out", cells.ApplyRange(move), cells))
	}
}

// countsLoop reports whether subscript d is always the iteration of loop d.
func (x *Scratch) countsLoop(d int) bool {
	return !slices.ContainsFunc(x.prints, func(t dataflow.Touch) bool {
		cells := x.byIteration(t, t.Cells)
		return !cells.IsSubset(cells.Equate(isl.In, d, isl.Out, d))
	})
}

// copyLoops returns the loops of a new copy statement, whose instances are an iteration and a cell.
func (x *Scratch) copyLoops(a *isl.Arena, s *scop.Scop, like *scop.Access, suffix string, from, to isl.Map) *scop.Node {
	st := s.NewCopy(a, x.prints[0].Stmt, like, suffix, from, to)
	time := a.Set(st.Domain).Space().MapFromSet().Identity().ResetTupleID(isl.Out)
	node := &scop.Node{Leaf: &scop.Leaf{Stmt: st.Name, Time: time.Text()}}
	for range x.Array.Rank() {
		node = &scop.Node{Loop: &scop.Loop{}, Children: []*scop.Node{node}}
	}
	return node
}
