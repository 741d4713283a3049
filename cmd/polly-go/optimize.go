package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/polly-go/polly-go/internal/base/remark"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// optimize takes one file through the pipeline. The IR is written last, so that no error leaves a new output behind.
func optimize(ctx context.Context, opts *options, std streams) error {
	optimizer, err := opts.newOptimizer(ctx)
	if err != nil {
		return err
	}
	defer optimizer.Close()
	start := time.Now()
	module, err := readModule(ctx, opts.input, std.in)
	if err != nil {
		return err
	}
	found := newFindings(opts, module, std)
	found.times["scan"] = time.Since(start)

	var refused []string
	warnings := optimizer.Warnings()
	edits, err := optimizer.Run(ctx, module, func(result *pipeline.Result) {
		refused = append(refused, messagesFor(remark.PlanRefused, module, result)...)
		warnings = append(warnings, messagesFor(remark.StaleProfile, module, result)...)
		found.add(result)
	})
	if err != nil {
		return err
	}
	if opts.strict && len(refused) > 0 {
		return errors.New(refused[0])
	}
	for _, message := range append(warnings, refused...) {
		fmt.Fprintln(std.err, "polly-go: warning:", message)
	}
	for _, path := range optimizer.UnusedFiles() {
		fmt.Fprintf(std.err, "polly-go: warning: %s belongs to no SCoP of the input\n", path)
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
