// Package spmd works out how several instances of a statement run in the lanes of vectors, whatever its body.
//
// A [Flow] is the control flow of one body. [Flow.Diverge] says which of its values and branches differ
// among the lanes. Where a loop carries dependences, [Analyze] finds the instructions that must take the
// lanes one by one, and [Split] parts them from the others.
package spmd

import (
	"slices"

	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Flow is the control flow of a statement's body.
type Flow struct {
	// Blocks are in an order in which only back edges go backward, and the blocks of each loop are together.
	Blocks []*ir.Block
	Loops  *cfg.Forest
	joins  map[*ir.Block]*ir.Block
}

// FlowOf returns nil unless every block of body leads to the last, and every cycle is a loop.
func FlowOf(body *ir.Func) *Flow {
	graph := cfg.New(body)
	backward := cfg.ReversePostOrder(body.Blocks[len(body.Blocks)-1], graph.Preds)
	if len(backward) != len(body.Blocks) || len(graph.Blocks) != len(body.Blocks) || slices.ContainsFunc(graph.Blocks, graph.ClosesIrreducible) {
		return nil
	}
	f := &Flow{Loops: graph.Loops(), joins: map[*ir.Block]*ir.Block{}}
	f.order(graph.Blocks, nil)
	succs := make([][]int, len(backward))
	for i, b := range backward {
		for _, next := range b.Succs() {
			succs[i] = append(succs[i], slices.Index(backward, next))
		}
	}
	for i, parent := range cfg.NewTree(succs).Parent[1:] {
		f.joins[backward[i+1]] = backward[parent]
	}
	return f
}

func (f *Flow) order(blocks []*ir.Block, within *cfg.Loop) {
	for _, b := range blocks {
		if l := f.Loops.Of(b); l == within {
			f.Blocks = append(f.Blocks, b)
		} else if l.Header == b && l.Parent == within {
			f.order(l.Blocks, l)
		}
	}
}

// Join returns the first block that all paths from b pass, or nil for the last block.
func (f *Flow) Join(b *ir.Block) *ir.Block { return f.joins[b] }

// Governed returns the blocks that may run between the branch of b and its join.
func (f *Flow) Governed(b *ir.Block) []*ir.Block {
	var found []*ir.Block
	for work := slices.Clone(b.Succs()); len(work) > 0; work = work[1:] {
		if next := work[0]; next != f.joins[b] && !slices.Contains(found, next) {
			found, work = append(found, next), append(work, next.Succs()...)
		}
	}
	return found
}

// AlwaysRuns reports whether b runs exactly once in each instance.
func (f *Flow) AlwaysRuns(b *ir.Block) bool {
	for at := f.Blocks[0]; at != nil; at = f.joins[at] {
		if at == b {
			return f.Loops.Of(b) == nil
		}
	}
	return false
}

// Fits reports whether instances of st can run in lanes. What has no vector form then runs lane by lane.
func Fits(st *scop.Stmt) bool {
	for in := range st.Body.Instrs {
		if !fits(in) {
			return false
		}
	}
	return FlowOf(st.Body) != nil
}

func fits(in *ir.Instr) bool {
	switch {
	case in.Opaque != nil:
		return false
	case in.Op == ir.ExtractValue || in.Op == ir.ExtractElement:
		// A small struct that is passed by value arrives as such a pair.
		if _, invariant := in.Args[0].(*ir.Param); invariant {
			return FitsLane(in.Typ) && PartOf(in) >= 0
		}
		call, _ := in.Args[0].(*ir.Instr)
		return call != nil && call.Call != nil && call.Block == in.Block && PartOf(in) >= 0
	case in.Call != nil && (in.Typ.Kind == ir.Void || slices.ContainsFunc(in.Args, func(v ir.Value) bool { return v.Type().Kind == ir.Pointer })):
		return false
	case in.Call != nil && IsPair(in.Typ):
	case in.Typ.Kind != ir.Void && !FitsLane(in.Typ):
		return false
	}
	return !slices.ContainsFunc(in.Args, func(v ir.Value) bool { return !FitsLane(v.Type()) })
}

// IsPair reports whether t is how a call returns a complex number.
func IsPair(t *ir.Type) bool {
	return t.Kind == ir.Vector && t.Len == 2 && FitsLane(t.Elem) ||
		t.Kind == ir.Struct && len(t.Fields) == 2 && t.Fields[0].Equal(t.Fields[1]) && FitsLane(t.Fields[0])
}

// PartOf returns which part of a pair an instruction extracts, or -1.
func PartOf(extract *ir.Instr) int {
	if extract.Op == ir.ExtractValue {
		return int(extract.Indices[0])
	}
	if index, constant := ir.IntValue(extract.Args[1]); constant && (index == 0 || index == 1) {
		return int(index)
	}
	return -1
}

// IsSlowPath reports whether b redoes a complex product that has come out as NaN.
func IsSlowPath(b *ir.Block) bool {
	return slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Callee() == "__mulsc3" || in.Callee() == "__muldc3" })
}

// FitsLane reports whether a vector can hold values of type t.
func FitsLane(t *ir.Type) bool {
	return t.Kind == ir.Int && t.Bits <= 64 || t.Kind == ir.Pointer || t.Text == "float" || t.Text == "double"
}
