package pollygo

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/profile"
	"github.com/polly-go/polly-go/internal/scop/moves"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/host"
	"github.com/polly-go/polly-go/plugins/scopfile"
)

// An Optimizer is a planned pipeline, with its plugins running.
type Optimizer struct {
	options  Options
	plugins  *host.Host
	table    *host.Table
	importer *scopfile.Importer
	config   pipeline.Config
	plans    []*moves.Plan
	profile  *profile.Profile
}

// An OptionError is a mistake in the [Options], as opposed to one in a file or a plugin.
type OptionError struct{ error }

// New starts the plugins and plans the passes. The caller must close the optimizer.
func New(ctx context.Context, options Options) (*Optimizer, error) {
	o := &Optimizer{
		options: options,
		// Plugins print at any time, and only a file is safe for that.
		plugins: host.New(host.Config{Timeout: options.PluginTimeout, Stderr: os.Stderr}),
		table:   &host.Table{Passes: append(BuiltinPasses(), options.OwnPasses...), Default: strings.Split(tunedPipeline, ",")},
	}
	if err := o.prepare(ctx); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close ends the plugins.
func (o *Optimizer) Close() { o.plugins.Close() }

// Passes returns all the passes that the options could name, and the list of the tuned pipeline.
func (o *Optimizer) Passes() (table []*pipeline.Pass, tuned string) {
	return o.table.Passes, strings.Join(o.table.Default, ",")
}

// Run returns the edits with which [ir.Module.Write] writes the optimized module. It calls visit
// with the result of each function that it looked at, one at a time and in the order of the source.
func (o *Optimizer) Run(ctx context.Context, module *ir.Module, visit func(*pipeline.Result)) ([]ir.Edit, error) {
	plans, err := plansFor(module, o.plans)
	if err != nil {
		return nil, err
	}
	config := o.config
	config.GivenPlans, config.Profile = plans.texts(), o.usageIn(module.SourceFile)
	edits, err := pipeline.Run(ctx, module, config, func(result *pipeline.Result) {
		plans.take(result)
		visit(result)
	})
	if err == nil && o.options.ExportPlans != "" {
		err = plans.write(o.options.ExportPlans)
	}
	return edits, err
}

// UnusedFiles returns the imported models that have belonged to no nest so far.
func (o *Optimizer) UnusedFiles() []string {
	if o.importer == nil {
		return nil
	}
	return o.importer.Unused()
}

func (o *Optimizer) prepare(ctx context.Context) (err error) {
	if o.plans, err = readPlans(o.options.Plans); err != nil {
		return err
	}
	if err := o.prepareProfiles(); err != nil {
		return err
	}
	if server := o.options.PassServer; len(server) > 0 {
		if err := o.plugins.LoadBuiltins(ctx, o.table, server[0], server[1:]...); err != nil {
			return err
		}
	}
	for _, path := range o.options.Plugins {
		if err := o.plugins.Load(ctx, o.table, path); err != nil {
			return err
		}
	}
	if err := o.addFilePasses(); err != nil {
		return err
	}
	if err := o.plan(); err != nil {
		return OptionError{err}
	}
	return nil
}

// addFilePasses adds export and import. They run right after scopinfo, unless the options name them.
func (o *Optimizer) addFilePasses() (err error) {
	var passes []*pipeline.Pass
	if dir := o.options.ExportScops; dir != "" {
		passes = append(passes, scopfile.Export(dir))
	}
	if dir := o.options.ImportScops; dir != "" {
		if o.importer, err = scopfile.NewImporter(dir); err != nil {
			return err
		}
		passes = append(passes, o.importer.Pass())
	}
	previous := "scopinfo"
	for _, p := range passes {
		o.table.Passes = append(o.table.Passes, p)
		if o.options.Passes == nil || !strings.Contains(*o.options.Passes, p.Name) {
			last := o.table.Passes[slices.IndexFunc(o.table.Passes, func(p *pipeline.Pass) bool { return p.Name == previous })]
			p.FollowedBy, last.FollowedBy, previous = last.FollowedBy, p.Name, p.Name
		}
	}
	return nil
}

func (o *Optimizer) plan() (err error) {
	options := &o.options
	options.Parallel = options.Parallel || options.ParallelForce
	o.config = pipeline.Config{
		Settings: options.Settings, Selects: options.selects,
		PrintAST: options.PrintAST, VerifyEach: options.VerifyEach, BisectLimit: options.BisectLimit, OptimizedLater: options.OptimizedLater,
	}
	table, tuned := o.Passes()
	probes := ""
	if options.ProfileDir != "" {
		probes = ",probe"
	}
	switch {
	case options.Passes != nil:
		o.config.Plan, err = pipeline.NewPlan(table, strings.TrimPrefix(*options.Passes+probes, ","))
	case options.needsEveryModel():
		o.config.Plan, err = pipeline.NewTunedPlan(table, tuned+probes)
	case !options.Quiet || options.ProfileDir != "" || options.PrintAST || options.BisectLimit != nil:
		o.config.Plan, err = pipeline.NewTunedPlan(table, sparingPipeline+probes)
	default:
		o.config.Plan, err = pipeline.NewTunedPlan(table, quietPipeline)
	}
	if err != nil {
		return fmt.Errorf("-passes: %w", err)
	}
	o.config.PrintAfter, err = options.printedPasses(o.config.Plan.Passes())
	return err
}

// needsEveryModel reports whether the models are shown, stored or transformed by others.
func (o *Options) needsEveryModel() bool {
	shown := o.PrintScops || len(o.PrintAfter) > 0 || o.ExportScops != ""
	return shown || len(o.Plugins) > 0 || o.ImportScops != "" || o.ParallelForce
}

func (o *Options) selects(function string) bool {
	return (o.Only == nil || o.Only.MatchString(function)) && (o.Skip == nil || !o.Skip.MatchString(function))
}

// printedPasses returns the planned passes after which something is printed.
func (o *Options) printedPasses(planned []string) ([]string, error) {
	var printed []string
	if o.PrintScops {
		printed = append(printed, "scopinfo")
	}
	for _, name := range o.PrintAfter {
		if name == "scops" {
			name = "scopinfo"
		}
		switch {
		case name == "all":
			printed = append(printed, planned...)
		case slices.Contains(planned, name):
			printed = append(printed, name)
		default:
			return nil, fmt.Errorf("-print-after: %q is not among the passes that run (%s)", name, strings.Join(planned, ", "))
		}
	}
	return printed, nil
}
