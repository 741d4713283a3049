package tune

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/scop/moves"
)

// simulate races plans with the given true speed-ups, in as many races as the lanes need. Each heat has a speed
// of its own, and each run some noise. It returns the speed-up of the winner, and the runs that it took.
func simulate(random *rand.Rand, lanes int, noise float64, speedUps ...float64) (chosen float64, count int) {
	n, truth := &nest{Nest: &profile.Nest{}}, map[*moves.Plan]float64{}
	for _, speedUp := range speedUps {
		plan := &moves.Plan{}
		n.waiting, truth[plan] = append(n.waiting, plan), speedUp
	}
	for len(n.waiting) > 0 {
		n.lineUp(lanes)
		for heat := 1; len(n.racing) > 0; heat++ {
			runs, drift := heatRuns{}, 1+2*random.Float64()
			run := func(variant int, speedUp float64) {
				took := int64(1e9 * drift * math.Exp(noise*random.NormFloat64()) / speedUp)
				runs[variant] = &profile.Profile{Nests: []*profile.Nest{{Site: profile.Site{Key: n.InVariant(variant)}, Counts: profile.Counts{Nanoseconds: took}}}}
				count++
			}
			run(0, 1)
			for _, c := range n.racing {
				run(c.variant, truth[c.plan])
			}
			n.judge(runs, heat)
		}
	}
	if n.winner() == nil {
		return 1, count
	}
	return truth[n.winner().plan], count
}

func TestARaceTellsAGainFromNoise(t *testing.T) {
	const races = 200
	for name, tc := range map[string]struct {
		lanes    int
		noise    float64
		speedUps []float64
		want     float64
		least    int
	}{
		"a gain among losses":               {13, 0.05, []float64{0.9, 0.1, 1, 1.2, 0.7, 1.05, 0.95}, 1.2, 190},
		"a gain in a later race":            {3, 0.05, []float64{1.1, 0.9, 1, 0.8, 1.4}, 1.4, 190},
		"a champion outlasts later races":   {3, 0.05, []float64{1.4, 0.9, 1, 0.8, 1.1, 1}, 1.4, 190},
		"small losses under a lot of noise": {13, 0.3, []float64{0.95, 0.95, 0.9, 0.95, 0.9, 0.95, 0.95}, 1, 190},
		"a gain too small for a file":       {13, 0.001, []float64{1.02}, 1, races},
	} {
		random, right := rand.New(rand.NewPCG(1, 2)), 0
		for range races {
			if got, _ := simulate(random, tc.lanes, tc.noise, tc.speedUps...); got == tc.want {
				right++
			}
		}
		if right < tc.least {
			t.Errorf("%s: right in %d of %d races, want %d", name, right, races, tc.least)
		}
	}
}

func TestAHopelessPlanRunsOnce(t *testing.T) {
	if _, runs := simulate(rand.New(rand.NewPCG(1, 2)), 3, 0.05, 0.1); runs != 2 {
		t.Errorf("%d runs, want one of the plan and one of the default", runs)
	}
}
