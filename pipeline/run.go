package pipeline

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Config says what [Run] does.
type Config struct {
	Plan     *Plan
	Settings Settings
	// Selects chooses functions by their unquoted name; nil chooses all.
	Selects func(name string) bool
	// GivenPlans has the text of the user's plans, by the unquoted name of their function.
	GivenPlans map[string]string
	// Profile, unless nil, says what a profile has seen of a function, given its unquoted name.
	Profile func(function, fingerprint string) Usage
	// PrintAfter names the passes after which the models, or else the function, go into Result.Log.
	PrintAfter []string
	// PrintAST puts the generated loops there too.
	PrintAST bool
	// OptimizedLater says that the LLVM which wrote the module will optimize the output.
	OptimizedLater bool
	// VerifyEach checks each model in full after every pass, not just what the pass changed.
	VerifyEach bool
	// BisectLimit, unless nil, is the number of SCoPs after which the others stay as they are.
	BisectLimit *int
}

// A Result is what became of one function.
type Result struct {
	// Function is the unquoted name.
	Function string
	// Source is the function with what it needs of its module, as a module.
	Source   string
	Nests    []*Nest
	Plans    []NestPlan
	Remarks  []remark.Remark
	Failures []Failure
	// Log holds the models and ASTs that were asked for.
	Log string
	// Times says how long each pass took.
	Times map[string]time.Duration

	edit *ir.Edit
}

// A Nest is the history of one SCoP.
type Nest struct {
	// Original is the model as it was built, and Latest as the last pass that kept it left it.
	Original, Latest *scop.Scop
	// Generated says that the output holds new code for Latest.
	Generated bool
	// Plan is the text of the plan that schedule chose, or empty.
	Plan string
}

// maxUnvisited bounds the results that wait in memory behind a slow function.
const maxUnvisited = 256

// Run takes the functions of m through the plan and returns the edits to write. It calls visit
// with the result of each function that it looked at, one at a time and in the order of the source.
func Run(ctx context.Context, m *ir.Module, config Config, visit func(*Result)) ([]ir.Edit, error) {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r := &runner{Config: config, module: m, sealed: sync.OnceValue(func() alias.Sealed { return alias.FindSealed(m) })}
	tasks := make(chan *task, maxUnvisited)
	workers.Go(func() { r.startAll(ctx, &workers, tasks) })
	var edits []ir.Edit
	for t := range tasks {
		if <-t.done; t.err != nil {
			return nil, t.err
		}
		visit(t.result)
		if t.result.edit != nil {
			edits = append(edits, *t.result.edit)
		}
	}
	return edits, ctx.Err()
}

// A runner holds what the functions of one run share.
type runner struct {
	Config
	module *ir.Module
	// sealed reads much of the module, so it waits for a function that has a use for it.
	sealed func() alias.Sealed
	// modelled counts the SCoPs so far, if there is a BisectLimit.
	modelled int
}

type task struct {
	done   chan struct{}
	result *Result
	err    error
}

// startAll starts a task for each function that the plan concerns, a few at a time.
func (r *runner) startAll(ctx context.Context, workers *sync.WaitGroup, tasks chan<- *task) {
	defer close(tasks)
	if len(r.Plan.steps) == 0 {
		return
	}
	threads := runtime.GOMAXPROCS(0)
	if r.BisectLimit != nil {
		threads = 1
	}
	busy := make(chan struct{}, threads)
	needsLoop := !slices.ContainsFunc(r.Plan.steps, func(s step) bool { return s.pass.ReplacesIR })
	for _, d := range r.module.Definitions() {
		if r.Selects != nil && !r.Selects(ir.Unquote(d.Name)) || needsLoop && !d.MayLoop() {
			continue
		}
		t := &task{done: make(chan struct{})}
		select {
		case tasks <- t:
		case <-ctx.Done():
			return
		}
		busy <- struct{}{}
		workers.Go(func() {
			t.result, t.err = r.runFunction(ctx, d)
			<-busy
			close(t.done)
		})
	}
}
