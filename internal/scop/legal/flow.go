package legal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// keepsDataflow checks that every read keeps its source and every live-out cell its last writer.
//
// Exact dataflow is dear on tiled schedules, so it is the last resort. An array whose accesses are
// as they were needs only its memory-based dependences kept. For the others, the new accesses are
// compared with the old ones in the old order, and then that model's dependences must be kept.
func (c *checker) keepsDataflow() error {
	moved := c.movedArrays()
	if !c.reordered() {
		return c.sameFlow(c.after, moved)
	}
	isMoved := func(array *scop.Array) bool { return slices.Contains(moved, array.Name) }
	if broken := c.keepsDependences(c.before, func(array *scop.Array) bool { return !isMoved(array) }, ""); broken != nil {
		// A dependence may be broken where no one sees the value.
		if all := c.allArrays(); c.hasInexactWrite(all) || c.sameFlow(c.after, all) != nil {
			return broken
		}
		return nil
	}
	if len(moved) == 0 {
		return nil
	}
	witness := c.inOldOrder()
	err := c.sameFlow(witness, moved)
	if err == nil {
		err = c.keepsDependences(witness, isMoved, "")
	}
	if err == nil || c.hasInexactWrite(moved) {
		return err
	}
	return c.sameFlow(c.after, moved)
}

// hasInexactWrite reports whether a write to one of the arrays may span cells. Flow between
// instances does not say which of two such writes a cell keeps, so they must stay in order.
func (c *checker) hasInexactWrite(arrays []string) bool {
	named := func(array string) bool { return slices.Contains(arrays, array) }
	return slices.ContainsFunc(c.after.Stmts, func(st *scop.Stmt) bool {
		return slices.ContainsFunc(st.Accesses, func(access *scop.Access) bool {
			return access.IsWrite() && !access.Exact && slices.ContainsFunc(c.arraysOf(access), named)
		})
	})
}

// movedArrays names the arrays that a new or a changed access touches or touched.
func (c *checker) movedArrays() []string {
	var names []string
	for _, st := range c.after.Stmts {
		for i, access := range st.Accesses {
			if !c.changed(st, i) {
				continue
			}
			names = append(names, c.arraysOf(access)...)
			if old := c.before.Stmt(st.Name); old != nil {
				names = append(names, c.arraysOf(old.Accesses[i])...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *checker) allArrays() []string {
	var names []string
	for _, array := range slices.Concat(c.before.Arrays, c.after.Arrays) {
		names = append(names, array.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inOldOrder returns the new model under the old schedule. Copies into the program's memory run
// last and other copies first: a guess, which the caller checks.
func (c *checker) inOldOrder() *scop.Scop {
	var first, last []*scop.Node
	for _, st := range c.after.Stmts {
		if c.before.Stmt(st.Name) != nil {
			continue
		}
		time := c.a.Set(st.Domain).Space().MapFromSet().Identity().ResetTupleID(isl.Out)
		nest := &scop.Node{Leaf: &scop.Leaf{Stmt: st.Name, Time: time.Text()}}
		for range time.Dim(isl.Out) {
			nest = &scop.Node{Loop: &scop.Loop{}, Children: []*scop.Node{nest}}
		}
		if slices.ContainsFunc(c.arraysOf(st.Accesses[1]), func(name string) bool { return visible(c.after.Array(name)) }) {
			last = append(last, nest)
		} else {
			first = append(first, nest)
		}
	}
	witness := *c.after
	witness.Schedule = &scop.Node{Children: slices.Concat(first, []*scop.Node{c.before.Schedule}, last)}
	return &witness
}

// sameFlow compares the values that the named arrays carry in model with those of the old model.
func (c *checker) sameFlow(model *scop.Scop, arrays []string) error {
	if len(arrays) == 0 {
		return nil
	}
	was, is := c.origins(c.before, arrays), c.origins(model, arrays)
	// A cell that only copies write must end as it began.
	for _, cells := range is.Domain().Subtract(was.Domain()).Sets() {
		if array, final := strings.CutSuffix(cells.TupleName(), finalTag); final && c.after.Array(array).Class == scop.Original {
			was = was.Union(cells.Identity().SetTupleName(isl.Out, array).ToUnion())
		}
	}
	for _, pairs := range was.Subtract(is).Maps() {
		if pairs = pairs.IntersectParams(c.context); !pairs.IsEmpty() {
			return c.describeLost(pairs, is)
		}
	}
	return nil
}

// The instances of an access are those of its statement, under the name "Stmt access N". The code
// after the region reads each live-out cell in an instance of "Array at the end".
const (
	accessTag = " access "
	finalTag  = " at the end"
)

func tag(ref scop.AccessRef) string { return fmt.Sprint(ref.Stmt, accessTag, ref.Access) }

// origins returns { Read[] -> Write[] } and { Read[] -> Array[] }: for each read of the named arrays,
// the write or the initial cell whose value it sees, looking through new copy statements. A read of
// no value is left out. A may-write passes on the value before it, so it counts as a read too.
func (c *checker) origins(model *scop.Scop, arrays []string) isl.UnionMap {
	an := dataflow.Analyze(c.a, shared(model))
	origins, copied := c.a.UnionMap("{}"), c.a.UnionMap("{}") // copied is { CopyWrite[] -> Origin[] }
	copies := 0
	for _, array := range an.Scop.Arrays {
		if !slices.Contains(arrays, array.Name) {
			continue
		}
		for _, t := range an.Touching(array) {
			switch {
			case an.Kills(t):
			case c.before.Stmt(t.Stmt.Name) == nil:
				copies++
				copied = copied.Union(sourcesOf(an, t, tag(scop.AccessRef{Stmt: t.Stmt.Name, Access: 1})))
			default:
				origins = origins.Union(sourcesOf(an, t, tag(t.Ref)))
			}
		}
		if array.LiveOut {
			for _, source := range an.FinalVersions(array).Sources {
				last := source.From.SetTupleName(isl.In, array.Name+finalTag).SetTupleName(isl.Out, tag(source.Write.Ref))
				origins = origins.Union(last.ToUnion())
			}
		}
	}
	for range copies {
		further := origins.ApplyRange(copied)
		if further.IsEmpty() {
			break
		}
		origins = origins.SubtractRange(copied.Domain()).Union(further).Coalesce()
	}
	return origins
}

// sourcesOf returns the origins of one touch, whose instances it calls name. An access that is not
// exact may read many cells, so its instances have the cell's subscripts appended.
func sourcesOf(an *dataflow.Analysis, t *dataflow.Touch, name string) isl.UnionMap {
	flow := an.Versions(t)
	sources := an.Arena.UnionMap("{}")
	if t.Array.Class == scop.Original {
		initial := flow.Initial
		if !t.Access.Exact {
			initial = initial.RangeMap().FlattenDomain()
		}
		sources = initial.SetTupleName(isl.In, name).ToUnion()
	}
	for _, source := range flow.Sources {
		from := source.From
		if !t.Access.Exact {
			from = from.DomainProduct(source.Write.Cells.Reverse()).IntersectDomain(t.Cells.Wrap()).FlattenDomain()
		}
		sources = sources.Union(from.SetTupleName(isl.In, name).SetTupleName(isl.Out, tag(source.Write.Ref)).ToUnion())
	}
	return sources
}

// shared returns model with one copy of each array. That no value leaves a private copy is checked
// with the marks.
func shared(model *scop.Scop) *scop.Scop {
	s := *model
	s.Arrays = nil
	for _, array := range model.Arrays {
		one := *array
		one.Private = 0
		s.Arrays = append(s.Arrays, &one)
	}
	return &s
}

// describeLost gives an example of lost, { Read[] -> Origin[] }, and of what the read sees now.
func (c *checker) describeLost(lost isl.Map, now isl.UnionMap) error {
	e, in := c.pick(lost.Wrap()), lost.Dim(isl.In)
	instead := "no value"
	for _, origin := range e.point.ToSet().Unwrap().Domain().ToUnion().Apply(now).Sets() {
		if !origin.IsEmpty() {
			instead = describeOrigin(example{point: origin.SamplePoint()}, origin.TupleName(), 0, origin.Dim(isl.Out))
		}
	}
	had := describeOrigin(e, lost.TupleName(isl.Out), in, lost.Dim(isl.Out))
	if array, final := strings.CutSuffix(lost.TupleName(isl.In), finalTag); final {
		return fmt.Errorf("%s ended with %s, and now ends with %s%s", e.tuple(array, 0, in), had, instead, e.params)
	}
	stmt, access, _ := strings.Cut(lost.TupleName(isl.In), accessTag)
	reader := e.tuple(stmt, 0, c.a.Set(c.before.Stmt(stmt).Domain).Dim(isl.Out))
	return fmt.Errorf("access %s of %s saw %s, and now sees %s%s", access, reader, had, instead, e.params)
}

func describeOrigin(e example, name string, first, n int) string {
	if stmt, _, written := strings.Cut(name, accessTag); written {
		return "the value that " + e.tuple(stmt, first, n) + " wrote"
	}
	return "the initial value of " + e.tuple(name, first, n)
}
