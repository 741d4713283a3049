package dataflow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/ir"
)

const trips = 3

// A toy is a random model on one array, small enough to be run by hand.
type toy struct {
	*scop.Scop
	rng *rand.Rand
	// subscripts holds the constant and the coefficients of each access.
	subscripts map[*scop.Access][]int
}

func newToy(seed uint64) *toy {
	t := &toy{rng: rand.New(rand.NewPCG(seed, 1)), subscripts: map[*scop.Access][]int{}}
	array := &scop.Array{Name: "A", Sizes: []*scop.Expr{scop.Const(1)}, Private: int(seed % 4 / 3)}
	t.Scop = &scop.Scop{Known: "{ : }", Assumed: "{ : }", Arrays: []*scop.Array{array}}
	t.Schedule = t.loop(0)
	if array.Private == 0 {
		t.Schedule = &scop.Node{Children: []*scop.Node{t.leaf(0), t.Schedule, t.leaf(0)}}
	}
	return t
}

func (t *toy) loop(depth int) *scop.Node {
	n := &scop.Node{Loop: &scop.Loop{}}
	for range 1 + t.rng.IntN(2) {
		if depth == 0 && t.rng.IntN(3) > 0 {
			n.Children = append(n.Children, t.loop(depth+1))
		} else {
			n.Children = append(n.Children, t.leaf(depth+1))
		}
	}
	return n
}

func (t *toy) leaf(depth int) *scop.Node {
	dims := strings.Join([]string{"i", "j"}[:depth], ",")
	st := &scop.Stmt{Name: fmt.Sprint("S", len(t.Stmts)), Body: &ir.Func{Blocks: []*ir.Block{{}}}}
	instance := fmt.Sprintf("%s[%s]", st.Name, dims)
	st.Domain = isl.Text(fmt.Sprintf("{ %s }", instance))
	if depth > 0 {
		st.Domain = isl.Text(fmt.Sprintf("{ %s : 0 <= %s < %d }", instance, dims, trips))
	}
	for range 1 + t.rng.IntN(3) {
		modes := []scop.Mode{scop.Read, scop.Read, scop.MustWrite, scop.MustWrite, scop.MayWrite}
		access := &scop.Access{Mode: modes[t.rng.IntN(len(modes))], Exact: true, Instr: st.Body.Blocks[0].Append(&ir.Instr{})}
		terms := []int{t.rng.IntN(3)}
		cell := fmt.Sprint(terms[0])
		for _, dim := range []string{"i", "j"}[:depth] {
			terms = append(terms, t.rng.IntN(4)-1)
			cell += fmt.Sprintf(" + %d*%s", terms[len(terms)-1], dim)
		}
		access.Latest = isl.Text(fmt.Sprintf("{ %s -> A[%s] }", instance, cell))
		t.subscripts[access] = terms
		st.Accesses = append(st.Accesses, access)
	}
	st.Body.Blocks[0].Append(&ir.Instr{Op: ir.Ret})
	t.Stmts = append(t.Stmts, st)
	return &scop.Node{Leaf: &scop.Leaf{Stmt: st.Name, Time: isl.Text(fmt.Sprintf("{ %s -> [%s] }", instance, dims))}}
}

// An edge leads from a read to a write; a nil read is the code after the SCoP, a nil write that before.
type edge struct{ read, write *scop.Access }

type event struct {
	access   *scop.Access
	instance string
}

// simulate runs the model and returns the pairs of each edge, as isl text.
func (t *toy) simulate() map[edge][]string {
	pairs, memory := map[edge][]string{}, map[int][]event{}
	observe := func(e event, cell int) {
		writers := memory[cell]
		for _, w := range writers {
			pairs[edge{e.access, w.access}] = append(pairs[edge{e.access, w.access}], e.instance+" -> "+w.instance)
		}
		if len(writers) == 0 || writers[0].access.Mode == scop.MayWrite {
			pairs[edge{e.access, nil}] = append(pairs[edge{e.access, nil}], fmt.Sprintf("%s -> A[%d]", e.instance, cell))
		}
	}
	step := func(st *scop.Stmt, at []int) {
		for _, access := range st.Accesses {
			cell := t.subscripts[access][0]
			for d, i := range at {
				cell += t.subscripts[access][d+1] * i
			}
			e := event{access, st.Name + strings.ReplaceAll(fmt.Sprint(at), " ", ",")}
			switch access.Mode {
			case scop.Read:
				observe(e, cell)
			case scop.MustWrite:
				memory[cell] = []event{e}
			case scop.MayWrite:
				memory[cell] = append(memory[cell], e)
			}
		}
	}
	var run func(n *scop.Node, at []int)
	run = func(n *scop.Node, at []int) {
		switch {
		case n.Leaf != nil:
			step(t.Stmt(n.Leaf.Stmt), at)
		case n.Loop == nil:
			for _, child := range n.Children {
				run(child, at)
			}
		default:
			for i := range trips {
				run(&scop.Node{Children: n.Children}, append(slices.Clone(at), i))
				if len(at) < t.Arrays[0].Private {
					clear(memory)
				}
			}
		}
	}
	run(t.Schedule, nil)
	for cell := range memory {
		observe(event{nil, fmt.Sprintf("A[%d]", cell)}, cell)
	}
	return pairs
}

func TestFlowMatchesSimulation(t *testing.T) {
	for seed := range uint64(120) {
		model := newToy(seed)
		want := model.simulate()
		err := isl.With(0, func(a *isl.Arena) error {
			check := func(e edge, got isl.Map) {
				if expected := a.UnionMap(isl.Text("{" + strings.Join(want[e], ";") + "}")); !got.ToUnion().IsEqual(expected) {
					t.Errorf("seed %d: got %s, want %s", seed, got.Text(), expected.Text())
				}
				delete(want, e)
			}
			checkFlow := func(read *scop.Access, flow *dataflow.Flow) {
				check(edge{read, nil}, flow.Initial)
				for _, source := range flow.Sources {
					check(edge{read, source.Write.Access}, source.From)
				}
			}
			an := dataflow.Analyze(a, model.Scop)
			for _, read := range an.Reads(model.Arrays[0]) {
				checkFlow(read.Access, an.Flow(read))
			}
			checkFlow(nil, an.Final(model.Arrays[0]))
			return nil
		})
		if err != nil || len(want) > 0 {
			t.Errorf("seed %d: error %v, flow not found: %v", seed, err, want)
		}
	}
}
