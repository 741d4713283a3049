package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Alternatives returns up to count different plans: the best, and then others by their predicted time.
// They come from searches in which each price is off by a random factor, as the model's may be. The
// factors are seeded, so the result is the same each time.
func (s *Searcher) Alternatives(count int) []*Schedule {
	const triesPerPlan, leastError, mostError = 4, 0.1, 0.9
	defer func() { s.plain.noise = nil }()
	found, random := []*Schedule{s.Best()}, rand.New(rand.NewPCG(1, 1))
	tries := triesPerPlan * (count - 1)
	for try := 0; try < tries && len(found) < count; try++ {
		spread := leastError + (mostError-leastError)*float64(try)/float64(tries)
		s.plain.noise = func() float64 { return math.Exp(spread * random.NormFloat64()) }
		next := s.Best()
		if !slices.ContainsFunc(found, func(old *Schedule) bool { return old.Plan.String() == next.Plan.String() }) {
			found = append(found, next)
		}
	}
	slices.SortStableFunc(found[1:], func(x, y *Schedule) int { return cmp.Compare(x.Cycles(), y.Cycles()) })
	return found
}
