// Package expansion removes false dependences by giving values cells of their own.
//
// Both [Privatize] and [Expand] work on each independent live range of an array. They redirect its
// accesses to new heap arrays, leave reads of initial values where they were, and copy each final
// value back right after its last write. The schedule stays as it was, and legal.
package expansion

import (
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/dataflow"
)

// An Outcome says what [Expand] did to one array.
type Outcome struct {
	// Full counts the live ranges in which each write instance got its own cell, and Partial those
	// that got a copy for each iteration of some outer loops.
	Full, Partial int
	// Inexact counts those that stayed since an access computes its own address, and Uncertain
	// those in which data decides where a value comes from, across iterations of the outermost loop.
	Inexact, Uncertain int
}

// Privatize gives array one copy for each iteration of every outer loop that reuses its cells but
// carries none of its values. A buffer that only hands values on to later iterations is expanded in
// full. It reports false, and changes nothing, if there is nothing to gain.
func Privatize(a *isl.Arena, s *scop.Scop, array *scop.Array) bool {
	if array.Private > 0 {
		return false
	}
	p := plan{an: dataflow.Analyze(a, s)}
	for _, w := range websOf(p.an, array) {
		if w.hasRead() && !p.privatize(w) && w.isDelayLine() {
			p.separate(w)
		}
	}
	return p.apply()
}

// Relocate moves the values of an array that nothing sees afterwards to new storage of the same shape,
// which can be contracted. It reports whether any moved.
func Relocate(a *isl.Arena, s *scop.Scop, array *scop.Array) bool {
	if array.LiveOut || array.Class != scop.Original {
		return false
	}
	p := plan{an: dataflow.Analyze(a, s)}
	for _, w := range websOf(p.an, array) {
		seesInitial := slices.ContainsFunc(w.uses, func(u use) bool { return !p.an.Never(u.Initial.Domain()) })
		if w.hasRead() && w.isExact() && !seesInitial {
			moves := make([]move, len(w.touches))
			for i, t := range w.touches {
				moves[i] = move{t, t.Cells.ResetTupleID(isl.Out)}
			}
			p.allocate(w, moves)
		}
	}
	return p.apply()
}

// Expand gives each instance of each write to array its own cell. Where may-writes hide the source
// of a value it privatizes instead.
func Expand(an *dataflow.Analysis, array *scop.Array) Outcome {
	var outcome Outcome
	p := plan{an: an}
	for _, w := range websOf(p.an, array) {
		switch {
		case w.hasKnownSources() && p.separate(w):
			outcome.Full++
		case p.privatize(w):
			outcome.Partial++
		case !w.isExact():
			outcome.Inexact++
		default:
			outcome.Uncertain++
		}
	}
	p.apply()
	an.Refresh()
	return outcome
}

// A plan holds back the edits to accesses, so that all webs are judged on one model.
type plan struct {
	an *dataflow.Analysis
	// moves and copies send some instances of an access to a new array.
	moves, copies []move
}

type move struct {
	touch *dataflow.Touch
	// cells is { Stmt[] -> NewArray[] }.
	cells isl.Map
}

// privatize moves the web to one array, whose leading subscripts are the iterations of outer loops.
func (p *plan) privatize(w *web) bool {
	if !w.isExact() || w.mixesInitial() {
		return false
	}
	depth := w.freeDepth()
	loops := w.reusingLoops(depth)
	if len(loops) == 0 {
		return false
	}
	moves := make([]move, len(w.touches))
	for i, t := range w.touches {
		owner := t.Prefix(depth)
		for d := depth - 1; d >= 0; d-- {
			if !slices.Contains(loops, d) {
				owner = owner.ProjectOut(isl.Out, d, 1)
			}
		}
		moves[i] = move{t, owner.FlatRangeProduct(t.Cells)}
		if !t.Access.IsWrite() && w.array.Class != scop.Register {
			moves[i].cells = moves[i].cells.SubtractDomain(p.an.Flow(t).Initial.Domain())
		}
	}
	p.allocate(w, moves)
	return true
}

// separate gives each exact write an array that is indexed by its instances.
func (p *plan) separate(w *web) bool {
	homes := map[*dataflow.Touch]isl.Map{}
	for _, t := range w.touches {
		if t.Access.IsWrite() && t.Access.Exact {
			own := []move{{t, t.Cells.Domain().Identity().ResetTupleID(isl.Out)}}
			p.allocate(w, own)
			homes[t] = own[0].cells
		}
	}
	for _, u := range w.uses {
		for _, source := range u.Sources {
			if home, moved := homes[source.Write]; moved {
				p.moves = append(p.moves, move{u.Touch, source.From.ApplyRange(home)})
			}
		}
	}
	return len(homes) > 0
}

// allocate makes an array that holds the still nameless cells of moves, and points them at it.
func (p *plan) allocate(w *web, moves []move) {
	used := moves[0].cells.Range()
	for _, m := range moves[1:] {
		used = used.Union(m.cells.Range())
	}
	shift, sizes := box(used.Coalesce())
	array := p.an.Scop.NewStorage(w.array, sizes)
	for i := range moves {
		m := &moves[i]
		m.cells = m.cells.ApplyRange(shift).SetTupleName(isl.Out, array.Name)
		for _, last := range w.last {
			if last.Write == m.touch {
				p.copies = append(p.copies, move{m.touch, m.cells.IntersectDomain(last.From.Range())})
			}
		}
	}
	p.moves = append(p.moves, moves...)
}

func (p *plan) apply() bool {
	a, s := p.an.Arena, p.an.Scop
	for _, c := range p.copies {
		s.CopyAfter(a, c.touch.Leaf, c.touch.Access, c.cells, c.touch.Cells.IntersectDomain(c.cells.Domain()))
	}
	for _, m := range p.moves {
		m.touch.Access.Redirect(a, m.touch.Stmt, m.cells)
	}
	if len(p.moves) > 0 {
		s.RemoveUnusedStorage(a)
	}
	return len(p.moves) > 0
}
