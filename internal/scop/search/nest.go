package search

import (
	"slices"
	"strconv"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
	"github.com/polly-go/polly-go/internal/scop/looptree"
)

// A nest is one version of a model, with all that the search has worked out about it.
type nest struct {
	Options
	a       *isl.Arena
	model   *scop.Scop
	context isl.Set

	// statements are in the order of the source; named has the same as trees know them.
	statements []*statement
	named      []*looptree.Statement
	// scalars are the arrays that stand for scalars of the source.
	scalars map[*scop.Array]bool
	carried map[carrier]bool
	whole   *group
	// remainders keeps those that have been worked out.
	remainders map[string]*remainder
	// source is the tree of the program as it is written.
	source *looptree.Tree

	// costs prices new code, and plain the original.
	costs, plain *cost.Model
	// ideal is about the least time that the nest could take.
	ideal float64
	// sites counts those that have been planned.
	sites int
	// noise, unless nil, gives a factor for each price, so that the search goes other ways.
	noise func() float64
}

// newNest analyses a model, or returns nil if its loops are not those of the source.
func newNest(a *isl.Arena, model *scop.Scop, options Options, scalars map[string]bool) *nest {
	n := &nest{Options: options, a: a, model: model, context: model.Context(a), scalars: map[*scop.Array]bool{}, carried: map[carrier]bool{}}
	for i, run := range dataflow.Runs(a, model) {
		st, ok := newStatement(a, model, run, i)
		if !ok || slices.ContainsFunc(n.statements, func(other *statement) bool { return other.Stmt == st.Stmt }) {
			return nil
		}
		n.statements = append(n.statements, st)
	}
	if len(n.statements) == 0 {
		return nil
	}
	reductions := dataflow.Reductions(a, model)
	for _, st := range n.statements {
		n.describe(st, reductions)
	}
	measure(n.statements, n.context)
	n.expect()
	for _, array := range model.Arrays {
		n.scalars[array] = scalars[array.Name]
	}
	n.whole = n.wholeGroup()
	n.nameStatements()
	n.source = n.sourceTree(n.statements, 0, true)
	n.noteSkippedEnds(n.source)
	n.setCosts()
	return n
}

// nameStatements numbers the loops in the order of the source.
func (n *nest) nameStatements() {
	loops := map[*scop.Node]string{}
	for _, st := range n.statements {
		for _, loop := range st.Loops {
			if loops[loop] == "" {
				loops[loop] = "L" + strconv.Itoa(len(loops)+1)
			}
		}
		n.named = append(n.named, st.named(loops))
	}
}

// sourceTree returns statements in the loops that they have from a depth on. If it is informed, those
// know whether they are parallel.
func (n *nest) sourceTree(statements []*statement, depth int, informed bool) *looptree.Tree {
	var items []*looptree.Tree
	for len(statements) > 0 {
		first, count := statements[0], 1
		if len(first.Loops) == depth {
			items = append(items, &looptree.Tree{Piece: &looptree.Piece{Statement: n.named[first.index], Label: first.Stmt.Name}})
		} else {
			for count < len(statements) && first.SharedLoops(statements[count].Placed) > depth {
				count++
			}
			source := &looptree.Source{Depth: depth}
			if informed {
				source.Carries = func(from, to *looptree.Statement) bool {
					return n.carried[carrier{first.Loops[depth], from.Index, to.Index}]
				}
			}
			body := n.sourceTree(statements[:count], depth+1, informed)
			items = append(items, looptree.Around(body, source.NewLoop(body.Statements(), len(n.statements))))
		}
		statements = statements[count:]
	}
	return looptree.Sequence(items...)
}

func (n *nest) setCosts() {
	n.costs = &cost.Model{Target: n.Target, Weights: cost.WeightsFor(n.Target.CPU), Temporaries: map[*scop.Array]int{}}
	n.remainders = map[string]*remainder{}
	n.costs.Remainder = func(l *looptree.Loop, statements []int) cost.Remainder { return n.remainder(l, statements).Remainder }
	for _, st := range n.statements {
		n.costs.Boxes = append(n.costs.Boxes, &st.box)
		n.ideal += n.whole.weight(st) * idealCycles
		for _, array := range n.model.Arrays {
			if array.Class == scop.Heap && slices.ContainsFunc(st.box.Refs, func(r *cost.Ref) bool { return r.Array == array }) {
				n.costs.Temporaries[array]++
			}
		}
	}
	n.plain = n.unaided()
}
