package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	pollygo "github.com/polly-go/polly-go"
	"github.com/polly-go/polly-go/internal/analysis/cfg"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop/cost"
	"github.com/polly-go/polly-go/internal/scop/search"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

const (
	// plansPerKernel is how many are timed; a kernel with fewer than leastPlans says little about their order.
	plansPerKernel = 20
	leastPlans     = 4
	// beforeSchedule are the passes of the tuned pipeline that prepare a nest for that one.
	beforeSchedule = "detect,scopinfo,simplify<quick>,optree,delicm,simplify<quick>,prune,"
)

// A timedPlan is what the cost model counts in a plan, and the time that it took.
type timedPlan struct {
	text    string
	Counts  []cost.Counts
	Seconds float64
}

// A trialSet holds the timed plans of one kernel.
type trialSet struct {
	Kernel string
	Plans  []timedPlan
}

func samplesPath(root, family string) string {
	return filepath.Join(root, "bench", "testdata", family+".json")
}

// calibrate times a spread of plans for each kernel, records them, and fits the weights for this processor's family.
func calibrate(ctx context.Context, b *builder, kernels []kernel, stdout, progress io.Writer) error {
	var sets []trialSet
	family := ""
	for _, k := range kernels {
		plans, cpu, err := b.plansOf(ctx, k)
		if err == nil && len(plans) >= leastPlans {
			family = cost.FamilyOf(cpu)
			plans, err = b.timePlans(ctx, k, plans)
			sets = append(sets, trialSet{k.name, plans})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", k.name, err)
		}
		fmt.Fprintln(progress, k.name, len(plans))
	}
	if len(sets) == 0 {
		return errors.New("no kernel has enough plans")
	}
	weights, err := fit(sets)
	if err != nil {
		return err
	}
	for _, w := range []struct {
		name    string
		weights *cost.Weights
	}{{"nominal", cost.Nominal()}, {"fitted", weights}} {
		fmt.Fprintf(stdout, "%s weights choose %.3f of the fastest plan's speed in the fit, and %.3f outside it\n",
			w.name, choice(w.weights, part(sets, false)), choice(w.weights, part(sets, true)))
	}
	return errors.Join(writeJSON(samplesPath(b.root, family), sets), writeJSON(filepath.Join(b.root, "internal", "scop", "cost", "weights", family+".json"), tableOf(weights)))
}

func tableOf(weights *cost.Weights) map[string]float64 {
	table := map[string]float64{}
	for f, w := range weights {
		table[cost.Feature(f).String()] = rounded(w)
	}
	return table
}

func writeJSON[T []trialSet | map[string]float64](path string, value T) error {
	text, err := json.Marshal(value)
	return cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, append(text, '\n'), 0o644))
}

// rounded keeps three digits.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // it reads what it has written
	return x
}

// plansOf returns plans for the sizes that a kernel runs at, and its processor. It returns none unless the kernel is one nest.
func (b *builder) plansOf(ctx context.Context, k kernel) (plans []timedPlan, cpu string, err error) {
	probe := compiler{name: "profile", family: pollyGo}
	dir := filepath.Dir(b.programPath(k, probe))
	profile := filepath.Join(dir, "profile")
	probe.flags = []string{"-profile-generate=" + profile}
	if p := b.build(ctx, k, probe); p.Failure != "" {
		return nil, "", errors.New(p.Failure)
	} else if err := os.RemoveAll(profile); err != nil {
		return nil, "", err
	} else if _, err := runProgram(ctx, k, p.Path, b.workload); err != nil {
		return nil, "", err
	}
	source, err := os.ReadFile(filepath.Join(dir, "in.ll"))
	if err != nil {
		return nil, "", err
	}
	var found [][]timedPlan
	var mutex sync.Mutex
	pass := &pipeline.Pass{Name: "count", Doc: "count the features of several plans", BudgetShare: plansPerKernel, RunScop: func(j *pipeline.Job) error {
		plans, err := countPlans(j)
		mutex.Lock()
		defer mutex.Unlock()
		found, cpu = append(found, plans), j.Unit.Target().CPU
		j.Remark(remark.Remark{Kind: remark.Missed, Reason: remark.NoGain, Rejection: true})
		return err
	}}
	_, err = pollygo.Optimize(ctx, string(source), pollygo.Options{Passes: new(beforeSchedule + pass.Name), OwnPasses: []*pipeline.Pass{pass}, Profile: profile})
	if len(found) != 1 {
		return nil, cpu, err
	}
	return found[0], cpu, err
}

func countPlans(j *pipeline.Job) (plans []timedPlan, err error) {
	options, number := j.Unit.SearchOptions(), cfg.New(j.Unit.Func).Loops().Number(j.Scop.Detection.Region.Blocks)
	for _, hot := range j.Unit.Hot {
		if hot.Number == number {
			options.Expected = hot.Sizes
		}
	}
	searcher, err := search.New(j.Arena, j.Scop, options)
	if err != nil {
		return nil, err
	}
	for s := range searcher.Alternatives(plansPerKernel) {
		// The model does not price what constants gain.
		if s.Plan.Specialize != "" {
			continue
		}
		s.Plan.Function, s.Plan.Nest = ir.Unquote(j.Unit.Func.Name), number
		counts := s.Counts()
		for i := range counts {
			for f, n := range counts[i] {
				counts[i][f] = rounded(n)
			}
		}
		plans = append(plans, timedPlan{text: s.Plan.String(), Counts: counts})
	}
	return plans, nil
}

// timePlans builds the kernel with each plan, and then runs them in turn. It drops those that get no code.
func (b *builder) timePlans(ctx context.Context, k kernel, plans []timedPlan) ([]timedPlan, error) {
	programs := make([]program, len(plans))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i, plan := range plans {
		group.Go(func() error {
			c := compiler{name: fmt.Sprint("plan", i), family: pollyGo}
			dir := filepath.Dir(b.programPath(k, c))
			c.flags = []string{"-plans=" + dir, "-passes=" + beforeSchedule + "schedule<force>,storage,codegen"}
			if err := cmp.Or(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "kernel.plan"), []byte(plan.text), 0o644)); err != nil {
				return err
			}
			programs[i], plans[i].Seconds = b.build(ctx, k, c), math.Inf(1)
			if code, err := os.ReadFile(filepath.Join(dir, "out.ll")); err == nil && !bytes.Contains(code, []byte("polly-go-generated")) {
				programs[i].Failure = "no code was generated"
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for range b.rounds {
		for i, p := range programs {
			if p.Failure != "" {
				continue
			}
			s, err := runProgram(ctx, k, p.Path, b.workload)
			if err != nil {
				return nil, err
			}
			plans[i].Seconds = min(plans[i].Seconds, rounded(s.seconds))
		}
	}
	return slices.DeleteFunc(plans, func(p timedPlan) bool { return math.IsInf(p.Seconds, 1) }), nil
}
