package optree

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

// A place is where a value has been in memory, for some instances of the read.
type place struct {
	touch *dataflow.Touch
	// cells is { Reader[] -> Array[] }.
	cells isl.Map
}

// reload plans a load of value, if one formula gives a cell that holds it in every instance.
// The cell is one that the original program reads or writes.
func (t *tree) reload(value dataflow.Value) ir.Value {
	for _, guess := range t.guesses(t.places(value)) {
		probe := t.read.Redirected(guess.touch.Array, guess.cells)
		if t.an.Covers(value.Same(t.an.Probe(probe), t.holders), t.holders) {
			return t.addLoad(guess)
		}
	}
	return nil
}

// addLoad plans a load from p, like the access that showed the place.
func (t *tree) addLoad(p place) ir.Value {
	like := p.touch.Access.Instr
	in := &ir.Instr{
		Op: ir.Load, Typ: p.touch.Access.ValueType(), Args: []ir.Value{like.Args[len(like.Args)-1]},
		Align: like.Align, Meta: slices.Clone(like.Meta), Line: like.Line,
	}
	load := &scop.Access{Mode: scop.Read, Kind: p.touch.Array.Kind, Instr: in, Exact: true}
	load.SetRelation(t.an.Arena, t.read.Stmt, p.cells.ToUnion())
	load.Original = load.Latest
	t.steps, t.loads, t.cost = append(t.steps, step{in, load}), t.loads+1, t.cost+1
	return in
}

// places returns the array cells from which value was loaded, or to which it was stored.
func (t *tree) places(value dataflow.Value) []place {
	var places []place
	for _, name := range value {
		if name.Stmt == nil {
			continue
		}
		for _, access := range name.Stmt.Accesses {
			if !access.Exact || access.Instr != name.Value && access.TryGetValueStored() != name.Value {
				continue
			}
			for _, touch := range t.an.Of(access) {
				if touch.Array.Class != scop.Register && touch.Array != t.read.Array && access.ValueType().Equal(touch.Array.Elem) {
					places = append(places, place{touch, name.Which.ApplyRange(touch.Cells)})
				}
			}
		}
	}
	return places
}

// guesses extends places to all instances of the read: a value carried from the iteration before
// shows its place in every iteration but the first.
func (t *tree) guesses(places []place) []place {
	var guesses []place
	try := func(p place, cells isl.Map) {
		cells = cells.IntersectDomain(t.holders)
		isNew := !slices.ContainsFunc(guesses, func(g place) bool {
			return g.touch.Array == p.touch.Array && g.cells.IsEqual(cells)
		})
		if isNew && t.an.Covers(cells.Domain(), t.holders) && cells.IsSingleValued() {
			guesses = append(guesses, place{p.touch, cells})
		}
	}
	for _, p := range places {
		try(p, p.cells.AffineHull().ToMap())
		try(p, p.cells)
	}
	for i, p := range places {
		all := p.cells
		for _, other := range places[i+1:] {
			if other.touch.Array == p.touch.Array {
				all = all.Union(other.cells)
				try(p, all.AffineHull().ToMap())
			}
		}
	}
	return guesses
}
