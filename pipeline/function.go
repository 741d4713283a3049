package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/analysis/alias"
	"github.com/polly-go/polly-go/internal/analysis/normalize"
	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/internal/scop"
	"github.com/polly-go/polly-go/ir"
)

// The reasons for which the pipeline itself leaves code alone.
const (
	reasonSkipped      remark.Reason = "skipped"
	reasonUnreadable   remark.Reason = "unreadable"
	reasonBlockAddress remark.Reason = "block-address"
	reasonNameClash    remark.Reason = "name-clash"
	reasonBisectLimit  remark.Reason = "bisect-limit"
)

// The names under which the work before and after the passes is reported.
const (
	readStage  = "read"
	writeStage = "write"
)

// A journey is one function's way through the plan.
type journey struct {
	*runner
	unit   *Unit
	result *Result
	log    strings.Builder
	// open holds the nests whose models are current, by the name of their entry block.
	open map[string]*Nest
	// settled holds the SCoPs that wait for codegen; see [Pass.Settles].
	settled []*scop.Scop
	// overwhelmed are the nests that were too much for a pass.
	overwhelmed []*Nest
	usage       Usage
}

func (r *runner) runFunction(ctx context.Context, d *ir.Definition) (*Result, error) {
	plans := byVariant(r.GivenPlans[ir.Unquote(d.Name)])
	j, err := r.travel(ctx, d, 0, plans[0], ir.Patch{})
	if err == nil {
		err = j.addVariants(ctx, d, plans)
	}
	if err != nil {
		return nil, err
	}
	j.finish()
	return j.result, nil
}

// travel takes one variant of a function through the plan, and goes on with a patch.
func (r *runner) travel(ctx context.Context, d *ir.Definition, variant int, plans string, patch ir.Patch) (*journey, error) {
	start := time.Now()
	slice, err := d.Slice()
	if err != nil {
		return nil, err
	}
	j := &journey{
		runner: r,
		unit:   &Unit{Module: slice, Settings: r.Settings, GivenPlans: plans, Patch: patch},
		result: &Result{Function: ir.Unquote(d.Name), Source: slice.Source(), Times: map[string]time.Duration{}},
		open:   map[string]*Nest{},
	}
	j.read(d)
	j.result.Times[readStage] = time.Since(start)
	if f := j.unit.Func; f != nil && variant > 0 {
		f.Name = ir.Spell(profile.VariantName(ir.Unquote(f.Name), variant)) // which its new functions and probes then bear
	}
	return j, j.takeSteps(ctx, 0)
}

// read gives the unit its working copy, or a remark that says why it has none.
func (j *journey) read(d *ir.Definition) {
	u := j.unit
	defer u.attribute(readStage)
	if source.IsExempt(d) {
		u.reject(u.location(), reasonSkipped, "the function is annotated with "+source.SkipAnnotation, "")
		return
	}
	if d.BlockAddressTaken {
		u.reject(u.location(), reasonBlockAddress, "the function takes the address of a label",
			"move the loops into a function of their own")
		return
	}
	f, err := u.definition().Parse()
	if err != nil {
		u.reject(u.location(), reasonUnreadable, "the function cannot be read: "+err.Error(), "")
		return
	}
	if !j.consultProfiles(f) {
		return
	}
	f.NameValues()
	u.Func = f
	if slices.Contains(j.Plan.Passes(), detectPass) {
		if err := guard(func() error { return j.inline(d) }); err != nil {
			u.Abandon()
			u.recordError(u.location(), err)
		}
	}
}

// inline copies helpers into the working copy, pow(x, 2) among them. No pass can do that, since it sees only one function.
func (j *journey) inline(d *ir.Definition) error {
	helpers := normalize.Inline(j.module, &j.unit.Patch, j.unit.Func)
	if j.OptimizedLater {
		normalize.MultiplySquares(j.module, &j.unit.Patch, j.unit.Func)
	}
	if helpers == nil {
		return nil
	}
	slice, err := d.SliceWith(helpers)
	if err == nil {
		j.unit.Module = slice
	}
	return err
}

// noteSealed tells the unit which of its variables the whole file keeps to itself.
func (j *journey) noteSealed() {
	u := j.unit
	if len(u.Module.OwnVariables()) == 0 {
		return
	}
	foreign := func(name string) bool { return u.Module.Variable(name) == nil }
	u.SealedVariables = slices.DeleteFunc(slices.Clone(j.sealed().Variables), foreign)
	u.SealedOwners = slices.DeleteFunc(slices.Clone(j.sealed().Owners), foreign)
}

// Sealed returns what the whole file keeps to itself, of all that the function uses.
func (u *Unit) Sealed() alias.Sealed {
	return alias.Sealed{Variables: u.SealedVariables, Owners: u.SealedOwners}
}

// take runs one step.
func (j *journey) take(ctx context.Context, s step) error {
	u, name := j.unit, s.pass.Name
	j.prepare(s)
	if name == codegenPass && !slices.ContainsFunc(u.Scops, func(s *scop.Scop) bool { return s.Changed }) {
		j.closeModels()
		return nil
	}
	start, outcomes := time.Now(), len(u.Outcomes)
	given, remarks, failures := u.Scops, len(u.Remarks), len(u.Failures)
	if err := s.pass.Apply(ctx, u, s.options); err != nil {
		return err
	}
	j.result.Times[name] += time.Since(start)
	if u.Func == nil {
		return nil
	}
	if s.endsModels() {
		j.recordOutcomes(u.Outcomes[outcomes:])
		j.noteOverwhelmed(given, remarks, failures)
		j.closeModels()
	} else {
		j.refuseIllegal(s.pass, given, remarks)
		// What such a pass has for a SCoP does not fit its parts.
		if !s.pass.Settles {
			j.noteOverwhelmed(given, remarks, failures)
		}
		j.recordModels()
	}
	if name == detectPass {
		j.dropCold()
	}
	if name == modelPass && j.BisectLimit != nil {
		j.dropPastBisectLimit()
	}
	if slices.Contains(j.PrintAfter, name) {
		j.print(name)
	}
	if s.pass.Settles && j.Plan.tuned {
		j.settle()
	}
	u.attribute(name)
	return nil
}

// prepare sets what the plan, rather than any pass, decides about the models.
func (j *journey) prepare(s step) {
	if s.pass.Name == detectPass {
		j.unit.Detections = nil
	}
	if s.pass.Name == modelPass && len(j.unit.Detections) > 0 {
		j.noteSealed()
	}
	if s.pass.Name == codegenPass {
		j.unit.Scops, j.settled = slices.Concat(j.settled, j.unit.Scops), nil
	}
	for _, model := range j.unit.Scops {
		if s.generatesAll {
			model.Changed = true
		} else if j.Plan.tuned && s.pass.Name == prunePass {
			model.Changed = false
		}
	}
}

// settle takes the SCoPs that were changed out of the unit.
func (j *journey) settle() {
	var others []*scop.Scop
	for _, model := range j.unit.Scops {
		if model.Changed {
			j.settled = append(j.settled, model)
		} else {
			others = append(others, model)
		}
	}
	j.unit.Scops = others
}

func entryName(s *scop.Scop) string { return s.Detection.Region.Entry.Name }

func (j *journey) recordModels() {
	for _, s := range j.unit.Scops {
		nest := j.open[entryName(s)]
		if nest == nil {
			nest = &Nest{Original: s}
			j.open[entryName(s)], j.result.Nests = nest, append(j.result.Nests, nest)
		}
		nest.Latest = s
	}
}

func (j *journey) recordOutcomes(outcomes []Outcome) {
	for _, outcome := range outcomes {
		if nest := j.open[outcome.Entry]; nest != nil {
			nest.Generated = true
		}
	}
}

func (j *journey) closeModels() {
	j.unit.Detections, j.unit.Scops = nil, nil
	clear(j.open)
}

func (j *journey) dropPastBisectLimit() {
	u := j.unit
	u.Scops = slices.DeleteFunc(u.Scops, func(s *scop.Scop) bool {
		j.modelled++
		past := j.modelled > *j.BisectLimit
		if past {
			u.reject(s.Location, reasonBisectLimit, fmt.Sprintf("this is SCoP number %d, past -bisect-limit", j.modelled), "")
		}
		return past
	})
}

// finish turns the unit into the result.
func (j *journey) finish() {
	u, result := j.unit, j.result
	if err := j.module.Admits(&u.Patch); err != nil {
		u.reject(u.location(), reasonNameClash, err.Error(), "rename that function")
	} else if u.Modified {
		if err := guard(j.makeEdit); err != nil {
			u.recordError(u.location(), err)
		}
	}
	u.attribute(writeStage)
	for _, n := range result.Nests {
		n.Generated = n.Generated && result.edit != nil
		if i := slices.IndexFunc(u.Plans, func(p NestPlan) bool { return p.Entry == entryName(n.Original) }); i >= 0 {
			n.Plan = u.Plans[i].Text
		}
		if j.PrintAST {
			j.printAST(n)
		}
	}
	if j.Plan.tuned {
		u.Remarks = slices.DeleteFunc(u.Remarks, j.wasInVain)
	}
	result.Plans, result.Remarks, result.Failures, result.Log = u.Plans, u.Remarks, u.Failures, j.log.String()
}

// wasInVain reports whether r announces a change to a model that was then not generated.
func (j *journey) wasInVain(r remark.Remark) bool {
	dropped := func(n *Nest) bool { return !n.Generated && n.Original.Location == r.Location }
	return r.Kind == remark.Passed && (j.result.edit == nil || slices.ContainsFunc(j.result.Nests, dropped))
}

func (j *journey) makeEdit() error {
	u := j.unit
	j.result.edit = &ir.Edit{Name: u.definition().Name, Text: u.Func.String(), Patch: u.Patch}
	return nil
}
