package main

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/polly-go/polly-go/internal/scop/cost"
)

// stiffness ties each weight to its nominal value. The kernels say little of some features, which other programs have.
const stiffness = 5

// part returns every third kernel, which is kept out of the fit, or the others.
func part(sets []trialSet, keptOut bool) (chosen []trialSet) {
	for i, set := range sets {
		if i%3 == 2 == keptOut {
			chosen = append(chosen, set)
		}
	}
	return chosen
}

// fit returns the weights that best predict how the plans of each kernel compare. Its unknowns are the logarithms
// of factors on the nominal weights, so that none turns negative.
func fit(sets []trialSet) (*cost.Weights, error) {
	weights := func(x []float64) *cost.Weights {
		w := cost.Nominal()
		for f := range w {
			w[f] *= math.Exp(x[f])
		}
		return w
	}
	loss := func(x []float64) (sum float64) {
		w := weights(x)
		for _, set := range part(sets, false) {
			var errs []float64
			for _, p := range set.Plans {
				errs = append(errs, math.Log(w.Cycles(p.Counts)/p.Seconds))
			}
			sum += stat.PopVariance(errs, nil) * float64(len(errs))
		}
		for _, factor := range x {
			sum += stiffness * factor * factor
		}
		return sum
	}
	result, err := optimize.Minimize(optimize.Problem{
		Func: loss, Grad: func(grad, x []float64) { fd.Gradient(grad, loss, x, &fd.Settings{Formula: fd.Central, Step: 1e-3}) },
	}, make([]float64, cost.Features), &optimize.Settings{GradientThreshold: 0.05}, &optimize.BFGS{})
	// The busiest unit sets the pace, so the loss has kinks, and a line search that stops at one is as far as it gets.
	if err != nil && !errors.Is(err, optimize.ErrLinesearcherFailure) && !errors.Is(err, optimize.ErrNoProgress) {
		return nil, err
	}
	return weights(result.X), nil
}

// choice returns the speed of the plan that the weights choose over that of the fastest, in the geometric mean.
func choice(w *cost.Weights, sets []trialSet) float64 {
	var ratios []float64
	for _, set := range sets {
		chosen := slices.MinFunc(set.Plans, func(p, q timedPlan) int { return cmp.Compare(w.Cycles(p.Counts), w.Cycles(q.Counts)) })
		fastest := slices.MinFunc(set.Plans, func(p, q timedPlan) int { return cmp.Compare(p.Seconds, q.Seconds) })
		ratios = append(ratios, fastest.Seconds/chosen.Seconds)
	}
	return stat.GeometricMean(ratios, nil)
}
