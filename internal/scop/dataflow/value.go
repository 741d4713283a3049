package dataflow

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Value lists the names of what some instances hold, following loads back through the stores that
// they see. Two values are equal wherever they share a name.
type Value []Name

// A Name tells a value apart from all others. It is one of three things.
type Name struct {
	// Stmt and Value name a value of a statement's body; Which is { Holder[] -> Stmt[] }.
	// With no Stmt, Value is a constant or an invariant, and Which is { Holder[] -> [] }.
	Stmt  *scop.Stmt
	Value ir.Value
	// Write names what it left in a cell; Which is { Holder[] -> [Writer[] -> Array[]] }.
	Write *scop.Access
	// Array alone names an initial value; Which is { Holder[] -> Array[] }.
	Array *scop.Array

	Which isl.Map
}

// maxLoads bounds the loads that one query looks through.
const maxLoads = 24

// Computed returns the names of v for the holders in which { Holder[] -> st[] }.
func (an *Analysis) Computed(st *scop.Stmt, v ir.Value, which isl.Map) Value {
	t := tracer{an: an}
	t.value(st, v, which)
	return t.names
}

// Stored returns the names of what write stores, for the holders in which { Holder[] -> Writer[] }.
func (an *Analysis) Stored(write *Touch, which isl.Map) Value {
	if !isWhole(write) || !an.Kills(write) {
		return nil
	}
	return an.Computed(write.Stmt, write.Access.Instr.Args[0], which)
}

// Content returns the names of what the cell of touch holds just before it runs.
func (an *Analysis) Content(touch *Touch) Value {
	if !isWhole(touch) {
		return nil
	}
	return an.Probe(touch)
}

// Probe is Content for an access that would load the touch's cells as the array's element type.
func (an *Analysis) Probe(touch *Touch) Value {
	t := tracer{an: an}
	t.content(touch, touch.Cells.Domain().Identity())
	return t.names
}

// isWhole reports whether touch moves one element as the array's own type.
func isWhole(touch *Touch) bool {
	return touch.Access.Exact && touch.Access.ValueType().Equal(touch.Array.Elem)
}

// Version is like Content, but names only the cell and its latest write.
func (an *Analysis) Version(touch *Touch) Value {
	t := tracer{an: an, loads: maxLoads}
	if isWhole(touch) {
		t.content(touch, touch.Cells.Domain().Identity())
	}
	return slices.DeleteFunc(t.names, func(n Name) bool { return n.Array == nil })
}

// Same returns those of the holders whose values v and other are known to be equal.
func (v Value) Same(other Value, holders isl.Set) isl.Set {
	same := holders.Space().EmptySet()
	for _, mine := range v {
		if i := slices.IndexFunc(other, mine.matches); i >= 0 {
			same = same.Union(mine.Which.Intersect(other[i].Which).Domain())
		}
	}
	return same.Intersect(holders).Coalesce()
}

func (n Name) matches(other Name) bool {
	return n.Stmt == other.Stmt && n.Write == other.Write && n.Array == other.Array &&
		(n.Value == other.Value || n.Value != nil && other.Value != nil && ir.SameValue(n.Value, other.Value))
}

// A tracer collects the names of one value.
type tracer struct {
	an    *Analysis
	names Value
	// path holds the loads being looked through, since copies may go round in circles.
	path  []*scop.Access
	loads int
}

func (t *tracer) add(n Name) {
	if i := slices.IndexFunc(t.names, n.matches); i >= 0 {
		t.names[i].Which = t.names[i].Which.Union(n.Which).Coalesce()
	} else {
		t.names = append(t.names, n)
	}
}

func (t *tracer) value(st *scop.Stmt, v ir.Value, which isl.Map) {
	if fixed := invariant(st, v); fixed != nil {
		t.add(Name{Value: fixed, Which: which.Domain().ToMapDomain()})
		return
	}
	t.add(Name{Stmt: st, Value: v, Which: which})
	load := st.LoadOf(v)
	if load == nil || t.loads >= maxLoads || slices.Contains(t.path, load) {
		return
	}
	t.loads++
	t.path = append(t.path, load)
	for _, touch := range t.an.byAccess[load] {
		if isWhole(touch) {
			t.content(touch, which)
		}
	}
	t.path = t.path[:len(t.path)-1]
}

// invariant returns what v stands for if that is the same in all instances, or else nil.
func invariant(st *scop.Stmt, v ir.Value) ir.Value {
	switch v := v.(type) {
	case *ir.Instr:
		return nil
	case *ir.Param:
		if input := st.InputOf(v); input.Index == nil && input.Value.Type().Equal(v.Typ) {
			return input.Value
		}
		return nil
	}
	return v
}

func (t *tracer) content(touch *Touch, which isl.Map) {
	if t.an.changesWhileRepeating(touch) {
		return
	}
	flow := t.an.Versions(touch)
	if initial := which.ApplyRange(flow.Initial); touch.Array.Private == 0 && !initial.IsEmpty() {
		t.add(Name{Array: touch.Array, Which: initial})
	}
	for _, source := range flow.Sources {
		write, from := source.Write, which.ApplyRange(source.From)
		if from.IsEmpty() {
			continue
		}
		t.add(Name{Write: write.Access, Array: touch.Array, Which: from.RangeProduct(which.ApplyRange(touch.Cells))})
		if isWhole(write) && t.an.Kills(write) {
			t.value(write.Stmt, write.Access.Instr.Args[0], from)
		}
	}
}

// changesWhileRepeating reports whether a loop in the statement may write what touch sees.
func (an *Analysis) changesWhileRepeating(touch *Touch) bool {
	return an.Repeats(touch) && slices.ContainsFunc(an.Writes(touch.Array), func(w *Touch) bool {
		return w.Stmt == touch.Stmt && an.Repeats(w)
	})
}
