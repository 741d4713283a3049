package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/polly-go/polly-go/internal/scop/cost"
)

func recordedSets(t *testing.T) (sets []trialSet) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "znver.json"))
	if err == nil {
		err = json.Unmarshal(text, &sets)
	}
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

func TestTheWeightsRankRecordedPlans(t *testing.T) {
	sets := part(recordedSets(t), true)
	var blind cost.Weights
	blind[cost.Store] = 1
	if got, guess := choice(cost.WeightsFor("znver3"), sets), choice(&blind, sets); got < 0.87 || got <= guess {
		t.Errorf("the chosen plans have %.3f of the best speed, and those with the fewest stores %.3f", got, guess)
	}
}

func TestTheTableIsTheFitOfTheRecordedPlans(t *testing.T) {
	weights, err := fit(recordedSets(t))
	if err != nil {
		t.Fatal(err)
	}
	for f, want := range cost.WeightsFor("znver3") {
		if got := weights[f]; math.Abs(got/want-1) > 0.05 {
			t.Errorf("%v is %v in the table, but fits as %v", cost.Feature(f), want, got)
		}
	}
}
