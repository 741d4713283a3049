// Package dataflow works out which statement instances touch the same cells, and which values pass
// between them.
//
// [Runs], [Touches] and [Crossings] give the order of instances and the memory-based dependences.
// An [Analysis] gives exact value-based flow: for each read instance, the write instance whose
// value it sees. Only may-writes blur that, and then the answer holds too many sources, never too few.
package dataflow

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// An Analysis answers questions on the dataflow of one model. It computes only what is asked, and
// keeps the answers that edits leave true. Call [Analysis.Refresh] after an edit, and make a new
// one after reordering or after changing [scop.Array.Private].
type Analysis struct {
	Arena *isl.Arena
	Scop  *scop.Scop
	// Context is the set of parameter values for which the model must be right.
	Context isl.Set

	byArray  map[*scop.Array][]*Touch
	byAccess map[*scop.Access][]*Touch
	domains  map[isl.Text]isl.Set
	runs     map[runKey]*Run
	touches  map[touchKey][]*Touch
	timed    map[*Touch]isl.Map
	flows    map[flowKey]cachedFlow
	finals   map[*scop.Array]cachedFlow
	// looping says for each statement whether its body has a loop.
	looping map[*scop.Stmt]bool
}

type runKey struct {
	leaf         *scop.Leaf
	time, domain isl.Text
}

type touchKey struct {
	run    *Run
	access *scop.Access
	latest isl.Text
}

// Analyze returns an analysis of s.
func Analyze(a *isl.Arena, s *scop.Scop) *Analysis {
	an := &Analysis{
		Arena: a, Scop: s, Context: s.Context(a),
		domains: map[isl.Text]isl.Set{}, runs: map[runKey]*Run{}, touches: map[touchKey][]*Touch{},
		timed: map[*Touch]isl.Map{}, flows: map[flowKey]cachedFlow{}, finals: map[*scop.Array]cachedFlow{},
	}
	an.Refresh()
	return an
}

// Refresh takes note of edits to statements, domains and accesses.
func (an *Analysis) Refresh() {
	an.byArray, an.byAccess = map[*scop.Array][]*Touch{}, map[*scop.Access][]*Touch{}
	an.looping = map[*scop.Stmt]bool{}
	for _, leaf := range an.Scop.Schedule.Leaves() {
		run := an.run(leaf)
		an.looping[run.Stmt] = run.Stmt.HasLoop()
		for i, access := range run.Stmt.Accesses {
			for _, t := range an.split(run, access) {
				t.Ref = scop.AccessRef{Stmt: run.Stmt.Name, Access: i}
				an.byArray[t.Array] = append(an.byArray[t.Array], t)
				an.byAccess[access] = append(an.byAccess[access], t)
			}
		}
	}
}

// Domain returns the instances of st. Parsing them is what small passes spend most time on.
func (an *Analysis) Domain(st *scop.Stmt) isl.Set {
	domain, known := an.domains[st.Domain]
	if !known {
		domain = an.Arena.Set(st.Domain)
		an.domains[st.Domain] = domain
	}
	return domain
}

func (an *Analysis) run(leaf scop.Placed) *Run {
	st := an.Scop.Stmt(leaf.Stmt)
	key := runKey{leaf.Leaf, leaf.Time, st.Domain}
	run := an.runs[key]
	if run == nil {
		run = &Run{Stmt: st, Times: an.Arena.Map(leaf.Time).IntersectDomain(an.Domain(st))}
		// A loop may be endless for parameters that the guard rules out.
		if !run.Times.Domain().IsBounded() {
			run.Times = run.Times.IntersectParams(an.Context)
		}
		an.runs[key] = run
	}
	run.Placed = leaf
	return run
}

// split returns one touch for each array that the access reaches in run.
func (an *Analysis) split(run *Run, access *scop.Access) []*Touch {
	key := touchKey{run, access, access.Latest}
	touches, known := an.touches[key]
	if known {
		return touches
	}
	for _, cells := range an.Arena.UnionMap(access.Latest).Maps() {
		if cells = cells.IntersectDomain(run.Times.Domain()); !cells.IsEmpty() {
			array := an.Scop.Array(cells.TupleName(isl.Out))
			touches = append(touches, &Touch{Run: run, Access: access, Array: array, Cells: cells})
		}
	}
	an.touches[key] = touches
	return touches
}

// Touching returns the touches of array, in the order of the tree and then of the statement.
func (an *Analysis) Touching(array *scop.Array) []*Touch { return slices.Clone(an.byArray[array]) }

// Of returns the touches of access: one for each leaf and array, none if it never runs.
func (an *Analysis) Of(access *scop.Access) []*Touch { return slices.Clone(an.byAccess[access]) }

// Reads returns the touches that read array.
func (an *Analysis) Reads(array *scop.Array) []*Touch {
	return slices.DeleteFunc(an.Touching(array), func(t *Touch) bool { return t.Access.IsWrite() })
}

// Writes returns the touches that may write array.
func (an *Analysis) Writes(array *scop.Array) []*Touch {
	return slices.DeleteFunc(an.Touching(array), func(t *Touch) bool { return !t.Access.IsWrite() })
}

// Never reports whether set is empty whenever the generated code runs.
func (an *Analysis) Never(set isl.Set) bool {
	return set.IsEmpty() || set.IntersectParams(an.Context).IsEmpty()
}

// Covers reports whether set includes part whenever the generated code runs.
func (an *Analysis) Covers(set, part isl.Set) bool { return an.Never(part.Subtract(set)) }

// Redirected returns a touch like t that reaches other cells, to ask what a change would do.
func (t *Touch) Redirected(array *scop.Array, cells isl.Map) *Touch {
	return &Touch{Run: t.Run, Ref: t.Ref, Access: t.Access, Array: array, Cells: cells}
}

// Repeats reports whether one instance may run t several times, so that its place in the body says
// little about its order.
func (an *Analysis) Repeats(t *Touch) bool {
	return an.looping[t.Stmt] && inner(t.Stmt.Body, t.Access.Instr.Block)
}

// Kills reports whether t is sure to overwrite its cells, at its place in the body.
func (an *Analysis) Kills(t *Touch) bool { return t.Access.Mode == scop.MustWrite && !an.Repeats(t) }

func inner(body *ir.Func, b *ir.Block) bool {
	return b != body.Blocks[0] && b != body.Blocks[len(body.Blocks)-1]
}

// precedes reports whether t can come before u in one iteration of the loops that they share.
func (an *Analysis) precedes(t, u *Touch, uReads bool) bool {
	if t.Run != u.Run {
		return t.Index < u.Index
	}
	return t.Ref.Access < u.Ref.Access || uReads && an.Repeats(t) && an.Repeats(u)
}
