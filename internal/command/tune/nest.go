package tune

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

const (
	// tunedShare is the part of the time from which a nest is tuned.
	tunedShare = 0.01
	// leastGain is the speed-up under which a plan is not worth a file, however steady the clock.
	leastGain = 1.03
	// hopeless is how many times as long as the fastest a plan takes that is out after one run.
	hopeless = 2.5
	// A race ends with a winner after leastHeats at the earliest, and without one after mostHeats.
	leastHeats, mostHeats = 8, 30
)

// A nest is a hot one, with the plans that are timed for it.
type nest struct {
	*profile.Nest
	// standard is what it gets without tuning, and times are those of that.
	standard *moves.Plan
	times    []time.Duration
	// waiting are the plans that have not run yet.
	waiting []*moves.Plan
	racing  []*candidate
	// champion has won an earlier race, or is nil.
	champion *candidate
	// file is the name for its plan; written says that the file is this session's.
	file    string
	written bool
}

// A candidate is a plan in a race.
type candidate struct {
	plan    *moves.Plan
	variant int
	// gains has for each heat the logarithm of its speed-up over the default.
	gains []float64
}

func hotNests(p *profile.Profile) []*nest {
	nests := []*nest{}
	for _, n := range p.Nests {
		if float64(n.Nanoseconds) >= tunedShare*float64(p.Nanoseconds) && (n.Reason == remark.Scheduled || n.Reason == remark.NoGain) {
			nests = append(nests, &nest{Nest: n, times: []time.Duration{time.Duration(n.Nanoseconds)}})
		}
	}
	return nests
}

// lineUp starts a race among the champion and the next plans.
func (n *nest) lineUp(lanes int) {
	if n.champion != nil && len(n.waiting) > 0 {
		n.waiting = slices.Insert(n.waiting, 0, n.champion.plan)
	}
	count := min(lanes, len(n.waiting))
	for i, plan := range n.waiting[:count] {
		n.racing = append(n.racing, &candidate{plan: plan, variant: i + 1})
	}
	n.waiting = n.waiting[count:]
}

// heatRuns holds the profile of each variant in one heat.
type heatRuns map[int]*profile.Profile

// timeOf returns 0 if the nest has not run in that variant.
func (h heatRuns) timeOf(key profile.Key, variant int) time.Duration {
	for _, n := range h[variant].Nests {
		if n.Key == key.InVariant(variant) {
			return time.Duration(n.Nanoseconds)
		}
	}
	return 0
}

// judge takes the times of a heat. Plans that cannot win leave the race, and every second heat the slower half.
func (n *nest) judge(runs heatRuns, heat int) {
	standard := runs.timeOf(n.Key, 0)
	if standard > 0 {
		n.times = append(n.times, standard)
	}
	n.racing = slices.DeleteFunc(n.racing, func(c *candidate) bool {
		took := runs.timeOf(n.Key, c.variant)
		if took == 0 || standard == 0 {
			return true
		}
		c.gains = append(c.gains, math.Log(float64(standard)/float64(took)))
		return c.hasLost()
	})
	if len(n.racing) == 0 {
		return
	}
	slices.SortStableFunc(n.racing, func(x, y *candidate) int { return cmp.Compare(y.gain(), x.gain()) })
	fastest := max(n.racing[0].gain(), 1)
	n.racing = slices.DeleteFunc(n.racing, func(c *candidate) bool { return c.gain()*hopeless < fastest })
	if heat%2 == 0 {
		n.racing = n.racing[:(len(n.racing)+1)/2]
	}
	if heat >= mostHeats || heat >= leastHeats && len(n.racing) == 1 && n.racing[0].hasWon() {
		n.champion, n.racing = n.winner(), nil
	}
}

// winner returns the fastest plan that has beaten the default by more than noise, or nil.
func (n *nest) winner() *candidate {
	if i := slices.IndexFunc(n.racing, (*candidate).hasWon); i >= 0 && (n.champion == nil || n.racing[i].gain() > n.champion.gain()) {
		return n.racing[i]
	}
	return n.champion
}

// gain is the speed-up over the default in the geometric mean.
func (c *candidate) gain() float64 {
	mean, _ := c.estimate()
	return math.Exp(mean)
}

// estimate returns the mean of the gains and its standard error.
func (c *candidate) estimate() (mean, standardError float64) {
	count, squares := float64(len(c.gains)), 0.0
	for _, gain := range c.gains {
		mean += gain / count
	}
	if count < 3 {
		return mean, math.Inf(1)
	}
	for _, gain := range c.gains {
		squares += (gain - mean) * (gain - mean)
	}
	return mean, math.Sqrt(squares / (count - 1) / count)
}

// hasWon is a t-test, whose bar is high since the best of many plans is tested after each heat.
func (c *candidate) hasWon() bool {
	mean, standardError := c.estimate()
	return mean >= math.Log(leastGain) && mean > standardError*(2.5+8/float64(len(c.gains)-1))
}

func (c *candidate) hasLost() bool {
	mean, standardError := c.estimate()
	return mean+1.5*standardError < math.Log(leastGain)
}
