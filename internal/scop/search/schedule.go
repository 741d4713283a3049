// Package search finds good plans for a loop nest, and carries out plans.
//
// It works from the outside in. A [site] is a group of statements under loops that are settled; each
// [strategy] offers drafts for it, which are moves and the tree that they make, and may hand the inside
// of a draft back to all strategies. Package cost prices the trees, and the distances of the
// dependences say which moves are legal. Read [site.plan], [strategies] and [draft] first.
//
// The best draft becomes a [moves.Plan]. From there on it is treated as one from a file is: applied to
// the tree of the source, and lowered to a schedule.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/expansion"
	"github.com/polly-go/polly-go/internal/scop/looptree"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
)

// minGain is the predicted speed-up below which the error of the model could hide a loss.
const minGain = 1.25

// Options say what plans are for.
type Options struct {
	// Target is what new code is generated for, and SourceTarget what the original is compiled for.
	Target, SourceTarget cost.Target
	Layout               *ir.Layout
	// Threads allows threads; ThreadsInnermost allows them on innermost loops too.
	Threads, ThreadsInnermost bool
	// Trials allows the program to time new code against the original.
	Trials bool
	// Expected has the usual values of some parameters, by their isl names.
	Expected map[string]int64
}

// A Searcher plans one model, which it leaves as it is.
type Searcher struct {
	source *scop.Scop
	// plain has a copy of each scalar for each iteration, which removes their false dependences.
	plain   *nest
	scalars map[string]bool
	// expanded has scratch arrays and temporaries in storage of our own too. It is nil if there are none.
	expanded    *nest
	storage     moves.Plan
	triedExpand bool
}

// ErrScheduled says that a model is not in the order of the source, or is too deep.
var ErrScheduled = fmt.Errorf("its loops are no longer those of the source, or more than %d deep", cost.MaxLoops)

// New analyses a model. Its only error is [ErrScheduled].
func New(a *isl.Arena, model *scop.Scop, options Options) (*Searcher, error) {
	if model.IsTuned() {
		return nil, ErrScheduled
	}
	private, scalars := model.Clone(), map[string]bool{}
	for _, array := range private.Arrays {
		if array.Class == scop.Register {
			expansion.Privatize(a, private, array)
		}
	}
	for _, array := range private.Arrays {
		scalars[array.Name] = array.Class == scop.Register || model.Array(array.Name) == nil
	}
	n := newNest(a, private, options, scalars)
	if n == nil {
		return nil, ErrScheduled
	}
	return &Searcher{source: model, plain: n, scalars: scalars}, nil
}

// A Schedule is a plan carried out.
type Schedule struct {
	*nest
	Plan *moves.Plan
	Tree *looptree.Tree
	// unscheduled is the model that the search was given, if the plan has versions in the order of the source.
	unscheduled *scop.Scop
	// tested has the least extents that the test of the sizes lets through, by statement and coordinate.
	tested map[[2]int]int64
}

// Best returns the plan that is expected to be the fastest. It may be no faster than the source.
func (s *Searcher) Best() *Schedule {
	best := s.plain.search(moves.Plan{})
	if !s.triedExpand {
		s.triedExpand = true
		s.expanded, s.storage = s.expand(s.plain.scratchArrays(), s.plain.largeArrays())
	}
	if s.expanded != nil {
		// Copies of an array cost memory, while a temporary that is moved can only save some.
		needed := 1.0
		if len(s.storage.Privatize) > 0 {
			needed = minGain
		}
		s.expanded.noise = s.plain.noise
		if other := s.expanded.search(s.storage); other.Cycles()*needed < best.Cycles() {
			best = other
		}
	}
	if s.plain.whole.heaviest().sumsDistances() || best.Gain() < specializedGain {
		best = cmp.Or(s.plain.specialized(), best)
	}
	if size, values := s.plain.smallSize(); size != "" && best.Plan.Specialize == "" && !s.source.HandsOnScalars() {
		if !best.Pays() {
			best, _ = s.plain.apply(&moves.Plan{}) // there are no moves that could fail
		}
		best.Plan.Specialize, best.Plan.Versions, best.Plan.SourceVersions = size, values, true
		best.unscheduled = s.source
	}
	best.Plan.Shape, best.Plan.Expect = s.plain.source.String(), s.plain.Expected
	return best
}

// search completes a plan that says where the arrays are.
func (n *nest) search(plan moves.Plan) *Schedule {
	n.sites = 0
	best := (&site{nest: n, g: n.whole, start: n.source}).plan()
	plan.Moves = slices.Concat(best.moves, n.finishing(best.tree, nil, n.Threads))
	for i, m := range plan.Moves {
		if _, splits := m.Action.(moves.Split); len(n.statements) == 1 && m.Statement == n.named[0].Name && !splits {
			plan.Moves[i].Statement = ""
		}
	}
	schedule, err := n.apply(&plan)
	if err != nil {
		panic(err)
	}
	return schedule
}

// Apply carries out a plan, or says why it does not fit. It does not check that the plan is legal.
func (s *Searcher) Apply(plan *moves.Plan) (*Schedule, error) {
	if plan.SourceVersions && s.source.HandsOnScalars() {
		return nil, errors.New("a nest that computes a scalar for later use can have no small versions")
	}
	schedule, err := s.apply(plan)
	if err == nil {
		schedule.unscheduled = s.source
	}
	return schedule, err
}

func (s *Searcher) apply(plan *moves.Plan) (*Schedule, error) {
	if shape := s.plain.source.String(); plan.Shape != "" && plan.Shape != shape {
		return nil, fmt.Errorf("it is for loops of the shape %s, and these are %s", plan.Shape, shape)
	}
	if name := plan.Specialize; name != "" && !s.plain.hasParam(name) {
		return nil, fmt.Errorf("there is no parameter %s", name)
	}
	if len(plan.Privatize)+len(plan.Relocate) == 0 {
		return s.plain.apply(plan)
	}
	n, done := s.expand(plan.Privatize, plan.Relocate)
	for _, name := range slices.Concat(plan.Privatize, plan.Relocate) {
		if s.plain.model.Array(name) == nil {
			return nil, fmt.Errorf("there is no array %s", name)
		} else if !slices.Contains(done.Privatize, name) && !slices.Contains(done.Relocate, name) {
			return nil, fmt.Errorf("the values of %s cannot move to other storage", name)
		}
	}
	if n == nil {
		return nil, errors.New("its arrays cannot move to other storage")
	}
	return n.apply(plan)
}

func (n *nest) apply(plan *moves.Plan) (*Schedule, error) {
	tree, err := moves.Apply(n.sourceTree(n.statements, 0, false), plan.Moves...)
	return &Schedule{nest: n, Plan: plan, Tree: tree}, err
}

// expand returns the nest with those of the named arrays in storage of our own that can be, or nil, and
// a plan that says which they are.
func (s *Searcher) expand(privatize, relocate []string) (*nest, moves.Plan) {
	a, model := s.plain.a, s.plain.model.Clone()
	var done moves.Plan
	for _, array := range s.plain.model.Arrays {
		if name := array.Name; slices.Contains(privatize, name) && model.Array(name) != nil && expansion.Privatize(a, model, model.Array(name)) {
			done.Privatize = append(done.Privatize, name)
		} else if slices.Contains(relocate, name) && model.Array(name) != nil && expansion.Relocate(a, model, model.Array(name)) {
			done.Relocate = append(done.Relocate, name)
		}
	}
	if len(done.Privatize)+len(done.Relocate) == 0 {
		return nil, done
	}
	return newNest(a, model, s.plain.Options, s.scalars), done
}

// scratchArrays names the program's arrays that some statement overwrites again and again, and
// that have fewer dimensions than its largest ones, so that copies of them stay affordable.
func (n *nest) scratchArrays() []string {
	rank := 0
	for _, array := range n.model.Arrays {
		rank = max(rank, len(array.Strides))
	}
	return n.arrayNames(func(array *scop.Array) bool {
		return array.Rank() < rank && n.whole.anyRef(func(st *statement, r *cost.Ref) bool {
			return len(st.Coords) > 0 && r.Array == array && r.Write && !r.Uses.Has(0)
		})
	})
}

// largeArrays names the matrices, and the vectors that are as large as anything in the nest.
func (n *nest) largeArrays() []string {
	return n.arrayNames(func(array *scop.Array) bool { return array.Rank() > 1 || n.whole.depth() == 1 })
}

// arrayNames returns those of the program's own arrays that pass the test.
func (n *nest) arrayNames(test func(*scop.Array) bool) []string {
	var names []string
	for _, array := range n.model.Arrays {
		if array.Class == scop.Original && test(array) {
			names = append(names, array.Name)
		}
	}
	return names
}

// Cycles returns the predicted time at the sizes that the search plans for.
func (s *Schedule) Cycles() float64 { return s.costs.Cycles(s.Tree, nil) }

// Counts returns the features that [Schedule.Cycles] weighs.
func (s *Schedule) Counts() []cost.Counts { return s.costs.Count(s.Tree, nil) }

// Pays reports whether the schedule is expected to be clearly faster than the source.
func (s *Schedule) Pays() bool {
	// A single loop that gains a little on data from memory is as likely to run on data in the cache.
	cached := func(int, int) float64 { return 1 << 13 }
	return s.Gain() >= s.neededGain() || s.whole.depth() == 1 && s.Gain() >= margin && s.gain(cached) >= 1.2*minGain
}

// Gain returns the predicted speed-up over the source.
func (s *Schedule) Gain() float64 {
	if s.onlySpecializes() {
		return specializedGain
	}
	return s.gain(nil)
}

// Model returns a new model that runs in this order.
func (s *Schedule) Model() *scop.Scop {
	if s.Plan.SourceVersions && s.onlySpecializes() {
		return s.smallModel()
	}
	model := s.model.Clone()
	model.Schedule, model.Changed = s.lowering().Schedule(s.Tree), true
	if s.Plan.SourceVersions {
		model.Small = s.smallModel()
	} else {
		s.specialize(model)
	}
	return model
}

func (n *nest) lowering() looptree.Lowering {
	lowering := looptree.Lowering{Arena: n.a, Interior: n.interior}
	for _, st := range n.statements {
		lowering.Bindings = append(lowering.Bindings, &st.Binding)
	}
	return lowering
}
