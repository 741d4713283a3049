// Package pollygo optimizes the loop nests of LLVM IR. The program computes the same bits.
//
// [Optimize] does it in one call. An [Optimizer] serves several modules, and hands out the models
// of each function as it goes; the command polly-go is built on it. Both need cgo and isl.
package pollygo

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/polly-go/polly-go/internal/command/report/digest"
	"github.com/polly-go/polly-go/ir"
	"github.com/polly-go/polly-go/pipeline"
)

// Options say what to do. The zero value is what polly-go does without flags, and each field has
// its flag in docs/cli.md.
type Options struct {
	pipeline.Settings

	// Name is what messages call the IR.
	Name string
	// Passes is a list such as "scops,mse<max-bytes=4096>", or nil for the tuned pipeline.
	Passes *string
	// Only and Skip, unless nil, choose functions by their IR name.
	Only, Skip *regexp.Regexp
	// Quiet passes over loops that cannot gain, which then get no remark. The IR is the same.
	Quiet bool
	// SystemDirs hold code that is not the user's own, beside the compilers' and Cargo's directories.
	SystemDirs []string

	// OwnPasses may be named in Passes, beside the built-in ones.
	OwnPasses []*pipeline.Pass
	// Plugins are the paths of programs that serve more passes.
	Plugins []string
	// PluginTimeout limits one pass of a plugin on one function; 0 is a minute.
	PluginTimeout time.Duration
	// PassServer is a command that serves the built-in passes, which then run there.
	PassServer []string
	// ExportScops and ImportScops are directories of models.
	ExportScops, ImportScops string
	// ExportPlans is a directory for the plan of each nest, and Plans one with plans to use in place of the search.
	ExportPlans, Plans string

	// Profile is a directory with a profile, which says what to optimize and for which sizes.
	Profile string
	// PrintAfter names the passes, or "all", after which the models go into the log.
	PrintAfter []string
	// PrintScops logs each model as it was built, and PrintAST the generated loops.
	PrintScops, PrintAST bool
	// OptimizedLater says that the LLVM which wrote the module will optimize the output, and so allows what it would do anyway.
	OptimizedLater bool
	// VerifyEach checks each model in full after every pass, not just what the pass changed.
	VerifyEach bool
	// BisectLimit, unless nil, is the number of SCoPs after which the others stay as they are.
	BisectLimit *int
}

// A Result is an optimized module.
type Result struct {
	// IR is in the dialect of the input. A function that was not optimized keeps its bytes.
	IR string
	// Optimized counts the nests that have new code.
	Optimized int
	// Remarks has one entry for each nest of the user's own code: what was done, or the cause that matters.
	Remarks []Remark
	// Notes has all that the passes said, on library code too.
	Notes []Remark
	// Failures are faults of passes. The nests that they concern stay as they were.
	Failures []Failure
	// Log holds the models and loops that the options ask to print.
	Log string
}

// Optimize optimizes the text of a module. It fails on wrong options, on IR that cannot be read
// and on a broken plugin, but not on a nest that it cannot handle.
func Optimize(ctx context.Context, source string, options Options) (*Result, error) {
	optimizer, err := New(ctx, options)
	if err != nil {
		return nil, err
	}
	defer optimizer.Close()
	module, err := ir.Parse(cmp.Or(options.Name, "<input>"), source)
	if err != nil {
		return nil, err
	}
	result := new(Result)
	edits, err := optimizer.Run(ctx, module, func(function *pipeline.Result) { result.add(function, options.SystemDirs) })
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := module.Write(&text, edits); err != nil {
		return nil, err
	}
	result.IR = text.String()
	return result, nil
}

func (r *Result) add(function *pipeline.Result, systemDirs []string) {
	for _, nest := range function.Nests {
		if nest.Generated {
			r.Optimized++
		}
	}
	d := digest.New(function, systemDirs)
	for _, finding := range d.Findings() {
		if !finding.Library {
			r.Remarks = append(r.Remarks, exportRemark(finding.Place, finding.Verdict))
		}
	}
	for _, note := range function.Remarks {
		r.Notes = append(r.Notes, exportRemark(d.PlaceOf(note.Location), note))
	}
	for _, f := range function.Failures {
		r.Failures = append(r.Failures, Failure{Pass: f.Pass, Function: f.Function, Location: exportLocation(f.Location), Message: f.Message})
	}
	r.Log += function.Log
}
