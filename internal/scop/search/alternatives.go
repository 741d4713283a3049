package search

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/polly-go/polly-go/internal/scop/cost"
)

// Alternatives yields up to count different plans, the best first. The others come in turn from two ways in
// which the model may be wrong: about the prices, ever more so, and about the machine. They are the same each time.
func (s *Searcher) Alternatives(count int) iter.Seq[*Schedule] {
	const triesPerPlan, leastError, mostError = 2, 0.15, 0.9
	return func(yield func(*Schedule) bool) {
		found := map[string]bool{}
		goesOn := func(next *Schedule) bool {
			if text := next.Plan.String(); !found[text] {
				found[text] = true
				return yield(next) && len(found) < count
			}
			return true
		}
		if !goesOn(s.Best()) {
			return
		}
		random, machines, tries := rand.New(rand.NewPCG(1, 1)), otherMachines(s.plain.Target), triesPerPlan*count
		for try := range tries {
			spread := leastError + (mostError-leastError)*float64(try)/float64(tries)
			if !goesOn(s.bestIf(s.plain.Target, func() float64 { return math.Exp(spread * random.NormFloat64()) })) ||
				try < len(machines) && !goesOn(s.bestIf(machines[try], nil)) {
				return
			}
		}
	}
}

// otherMachines returns a target with other caches, and with narrower vectors.
func otherMachines(actual cost.Target) (others []cost.Target) {
	const narrowest = 16
	for _, factors := range []struct{ caches, vectors float64 }{{4, 1}, {0.25, 1}, {1, 0.5}, {2, 1}, {0.5, 1}, {1, 0.25}} {
		other := actual
		other.VectorBytes = max(int(factors.vectors*float64(actual.VectorBytes)), min(narrowest, actual.VectorBytes))
		for i, bytes := range actual.Caches {
			other.Caches[i] = int64(factors.caches * float64(bytes))
		}
		others = append(others, other)
	}
	return others
}

// bestIf returns the best plan if the machine were another, and each price off by a factor.
func (s *Searcher) bestIf(target cost.Target, noise func() float64) *Schedule {
	assume := func(target cost.Target, noise func() float64) {
		if s.plain.costs.Target, s.plain.noise = target, noise; s.expanded != nil {
			s.expanded.costs.Target = target
		}
	}
	defer assume(s.plain.Target, nil)
	assume(target, noise)
	return s.Best()
}
