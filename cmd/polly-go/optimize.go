package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
	"github.com/polly-go/polly-go/plugins/host"
)

// optimize takes one file through the pipeline. The IR is written last, so that no error leaves a new output behind.
func optimize(ctx context.Context, opts *options, table *host.Table, std streams) error {
	config, err := opts.config(table)
	if err != nil {
		return usageError{err}
	}
	start := time.Now()
	module, err := readModule(ctx, opts.input, std.in)
	if err != nil {
		return err
	}
	found := newFindings(opts, module, std)
	found.times["scan"] = time.Since(start)

	edits, err := pipeline.Run(ctx, module, config, found.add)
	if err != nil {
		return err
	}
	if err := found.write(); err != nil {
		return err
	}

	start = time.Now()
	err = writeOutput(opts.output, std.out, func(w io.Writer) error { return module.Write(w, edits) })
	found.times["write"] = time.Since(start)
	if opts.timed {
		fmt.Fprint(std.err, found.times)
	}
	return err
}

func readModule(ctx context.Context, path string, stdin io.Reader) (*ir.Module, error) {
	name, source, err := readInput(path, stdin)
	if err != nil {
		return nil, err
	}
	if source, err = asText(ctx, source); err != nil {
		return nil, fileError(name, err)
	}
	return ir.Parse(name, source)
}

func (o *options) config(table *host.Table) (pipeline.Config, error) {
	config := pipeline.Config{
		Settings: o.settings, Selects: o.selects,
		PrintAST: o.printAST, VerifyEach: o.verifyEach, BisectLimit: o.bisectLimit,
	}
	var err error
	switch {
	case o.passes != nil:
		config.Plan, err = pipeline.NewPlan(table.Passes, *o.passes)
	case o.needsEveryModel():
		config.Plan, err = pipeline.NewTunedPlan(table.Passes, strings.Join(table.Default, ","))
	default:
		config.Plan, err = pipeline.NewTunedPlan(table.Passes, quietPipeline)
	}
	if err != nil {
		return config, fmt.Errorf("-passes: %w", err)
	}
	config.PrintAfter, err = o.printedPasses(config.Plan.Passes())
	return config, err
}

// printedPasses returns the planned passes after which something is printed.
func (o *options) printedPasses(planned []string) ([]string, error) {
	var printed []string
	if o.printScops {
		printed = append(printed, "scopinfo")
	}
	for _, name := range o.printAfter {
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
