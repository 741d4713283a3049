// Package nest turns the schedule of a SCoP into loops, with isl's AST generator.
//
// The result is plain data: each statement in it has its subscripts and inputs as expressions in
// the iterators around it, and each loop knows whether it is parallel.
package nest

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/spmd"
)

// A Node is a loop, a condition or a statement.
type Node struct {
	Loop *Loop
	If   *isl.Expr
	Site *Site
	// Body is what a loop repeats or a condition guards.
	Body, Else []*Node
}

// A Site is one place at which a statement runs.
type Site struct {
	Stmt *scop.Stmt
	// Instance is the point of the statement's domain.
	Instance []*isl.Expr
	// Inputs holds the index of each input that has one.
	Inputs []*isl.Expr
	// Accesses holds the cases of each exact access; the first that applies counts.
	Accesses [][]Case
	// Reaches holds the arrays that each of the other accesses may touch.
	Reaches [][]*scop.Array
}

// A Case is the element that an access touches when a condition holds.
type Case struct {
	// When is nil for always.
	When       *isl.Expr
	Array      *scop.Array
	Subscripts []*isl.Expr
}

// Plain returns the one case of an access that always touches the same array.
func (s *Site) Plain(access int) (Case, bool) {
	if cases := s.Accesses[access]; len(cases) == 1 && cases[0].When == nil {
		return cases[0], true
	}
	return Case{}, false
}

// A Loop is a generated loop.
type Loop struct {
	isl.For
	Marks scop.Loop
	// Remainder has the instructions that take the lanes of an ordered loop one by one.
	Remainder spmd.Ordered
	// Wave is set if that takes in the inner loops, and they can run as one instead.
	Wave *spmd.Wave

	innermost, parallel, reductionParallel, insideParallel bool
}

// IsInnermost reports whether no loop lies inside l.
func (l *Loop) IsInnermost() bool { return l.innermost }

// IsParallel reports whether l carries no dependence.
func (l *Loop) IsParallel() bool { return l.parallel }

// IsOutermostParallel reports whether l is parallel and no loop around it is.
func (l *Loop) IsOutermostParallel() bool { return l.parallel && !l.insideParallel }

// IsInnermostParallel reports whether l is innermost and parallel.
func (l *Loop) IsInnermostParallel() bool { return l.parallel && l.innermost }

// IsReductionParallel reports whether l carries dependences, but only those of reductions that
// may be reordered.
func (l *Loop) IsReductionParallel() bool { return l.reductionParallel }

// IsExecutedInParallel reports whether threads share the iterations of l.
func (l *Loop) IsExecutedInParallel() bool { return l.Marks.Threads }

// Walk yields nodes and all nodes under them, parents first.
func Walk(nodes ...*Node) func(yield func(*Node) bool) {
	return func(yield func(*Node) bool) { walk(nodes, yield) }
}

func walk(nodes []*Node, yield func(*Node) bool) bool {
	for _, n := range nodes {
		if !yield(n) || !walk(n.Body, yield) || !walk(n.Else, yield) {
			return false
		}
	}
	return true
}

// Sites returns the statements at and under nodes.
func Sites(nodes ...*Node) []*Site {
	var sites []*Site
	for n := range Walk(nodes...) {
		if n.Site != nil {
			sites = append(sites, n.Site)
		}
	}
	return sites
}

// Mentions reports whether one of exprs depends on name.
func Mentions(name string, exprs ...*isl.Expr) bool {
	return slices.ContainsFunc(exprs, func(e *isl.Expr) bool {
		return e != nil && (e.Op == isl.OpName && e.Name == name || Mentions(name, e.Args...))
	})
}

// Exprs returns the bounds, conditions and subscripts at and under nodes.
func Exprs(nodes ...*Node) []*isl.Expr {
	exprs := Bounds(nodes...)
	for _, site := range Sites(nodes...) {
		for _, c := range slices.Concat(site.Accesses...) {
			exprs = append(append(exprs, c.When), c.Subscripts...)
		}
	}
	return exprs
}

// Bounds returns those of the expressions that decide what runs.
func Bounds(nodes ...*Node) []*isl.Expr {
	var exprs []*isl.Expr
	for n := range Walk(nodes...) {
		if n.Loop != nil {
			exprs = append(exprs, n.Loop.First, n.Loop.Last)
		} else if n.If != nil {
			exprs = append(exprs, n.If)
		}
	}
	return exprs
}
