// Package pipeline runs passes over the functions of a module.
//
// A [Pass] is a value that knows nothing of its driver. [NewPlan] turns the text of -passes into
// steps, with their prerequisites. [Run] takes each function that may hold a loop through those
// steps as a [Unit] of its own, in parallel, and gives the same result on any number of threads.
// A pass that fails costs one SCoP, or at most one function, which then keeps its source bytes.
package pipeline

import (
	"context"

	"github.com/polly-go/polly-go/internal/base/isl"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// A Pass is one step of the pipeline. It has either Run or RunScop.
type Pass struct {
	Name, Doc string
	Options   []Option
	// Requires names the passes that must have run before; they are added if missing.
	Requires []string
	// FollowedBy names a pass that must come next; it is added if missing.
	FollowedBy string
	// Trusted declares edits to instructions or domains. The dataflow of such a pass is not
	// compared with that before it, and it may not also reorder.
	Trusted bool
	// ReplacesIR declares that Run edits the function itself. Pending models are generated
	// before such a pass, and built anew for the passes after it.
	ReplacesIR bool
	// Settles declares that the SCoPs that the pass changes are generated as they are: in a tuned
	// plan they skip the passes up to codegen.
	Settles bool
	// BudgetShare is the part of the budget that RunScop gets; 0 means all of it.
	BudgetShare float64
	// Bind returns the pass that runs with the given values of the text options.
	Bind func(texts map[string]string) *Pass

	// Run works on a whole unit. If it fails or panics, the whole function stays as it was;
	// see [Unit.Isolate] for how to risk less.
	Run func(ctx context.Context, u *Unit, opts Options) error
	// RunScop works on one SCoP. If it fails, panics or runs out of budget, its edits are lost
	// and that SCoP alone stays as it was. So it does after a remark that is a rejection.
	RunScop func(job *Job) error
}

// An Option is a setting of a pass, written name<option=value>.
type Option struct {
	Name, Doc string
	// Default is a number, or "false" for a switch.
	Default string
	// Text says that the value, and Default, is any text. It goes to [Pass.Bind], not into [Options].
	Text bool
}

// Options holds the value of every option of a pass; a switch is 0 or 1.
type Options map[string]int64

// A Job is one run of a pass on one SCoP.
type Job struct {
	Unit    *Unit
	Scop    *scop.Scop
	Arena   *isl.Arena
	Options Options
}

// Remark records a remark; an empty pass, function or location is filled in.
func (j *Job) Remark(r remark.Remark) {
	if r.Location == (remark.Location{}) {
		r.Location = j.Scop.Location
	}
	j.Unit.Remarks = append(j.Unit.Remarks, r)
}

// Settings are the flags that concern more than one pass.
type Settings struct {
	// Parallel allows threads; ParallelForce allows them on innermost loops too.
	Parallel, ParallelForce bool
	// Instrument makes generated code count how often it and the original run.
	Instrument bool
	// SelfCheck makes each new nest run its original too, and stop the program if they differ.
	SelfCheck bool
	// CPUs lists the levels of x86-64 that new code is generated for, such as "x86-64-v3,own".
	// Empty text stands for x86-64-v3 where the function has less.
	CPUs string
	// CacheBytes overrides the sizes of the target's three caches where it is not 0.
	CacheBytes [3]int64
	// Budget limits the isl operations of one pass on one SCoP; 0 means [DefaultBudget].
	Budget uint64
	// PlansPerNest is how many plans schedule records for a nest, if more than the one that it chose.
	PlansPerNest int
	// NoTrials keeps the program from timing new code against the original.
	NoTrials bool
	// ProfileDir, unless empty, is where the program adds to a profile when it exits.
	ProfileDir string
}

// A Unit is one function on its way through the pipeline. It holds all that one pass hands the next.
type Unit struct {
	// Module holds the function as it was read, and what it needs of the module around it.
	Module *ir.Module
	// Func is the normalized working copy. It replaces the source only if Modified is set.
	Func     *ir.Func
	Modified bool
	Settings Settings
	// GivenPlans is the text of the user's plans for the function.
	GivenPlans string
	// SealedVariables are those of the file whose address no function stores or passes on. SealedOwners
	// are those among them that hold the only pointer to some memory.
	SealedVariables, SealedOwners []string
	// SourceFile and Fingerprint tell the function from others of its name, in a profile.
	SourceFile, Fingerprint string
	// SourcePath is the compiled file by the debug information, since flang calls every module alike. It may be empty.
	SourcePath string
	// Hot lists the nests in which a profile has seen time spent.
	Hot []HotNest

	Detections []*scop.DetectionContext
	Scops      []*scop.Scop
	// Plans has the plan that schedule chose for each SCoP, followed by any runners-up.
	Plans []NestPlan
	// Outcomes has one entry for each SCoP whose code was generated.
	Outcomes []Outcome
	Remarks  []remark.Remark
	Failures []Failure
	Patch    ir.Patch
}

// A HotNest is known by the number of its first loop. Sizes has the usual values of its parameters, by their isl names.
type HotNest struct {
	Number int
	Sizes  map[string]int64
}

// A NestPlan is the text of a plan for the SCoP whose region has that entry block.
type NestPlan struct{ Entry, Text string }

// A Failure is a fault of a pass, as opposed to a limit: an error or a panic.
type Failure struct {
	Pass, Function string
	Location       remark.Location
	Message        string
}

// An Outcome describes the code that was generated for one SCoP.
type Outcome struct {
	// Entry names the entry block of the SCoP's region.
	Entry string
}
