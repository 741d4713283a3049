package driver

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/analysis/source"
	"github.com/polly-go/polly-go/ir"
)

// lightPasses turn a front end's output into the form that the optimizer does best on: small
// functions inlined and variables in registers, but the loops still as they were written.
const lightPasses = "cgscc(inline,function(sroa,early-cse,simplifycfg))"

// optimized is the outcome of the optimizer on one module.
type optimized struct {
	code    []byte // IR; the very input unless changed is set
	changed bool
	log     []byte // remarks and warnings
}

// optimizeRaw optimizes the IR that a compiler's front end made of the source at path.
func (s *session) optimizeRaw(ctx context.Context, compiler, path string, raw []byte) (optimized, error) {
	code := withoutUseLists(raw)
	module, err := ir.Parse(filepath.Base(path)+".ll", string(code))
	if err != nil {
		return optimized{}, err
	}
	var result optimized
	switch opt, missing := toolsOf(compiler).find(optTool); {
	case hasLoop(module) && missing == nil:
		result, err = s.optimizeLight(ctx, opt, path, code, exemptFunctions(module))
	case hasLoop(module) || s.writesFiles():
		// The optimizer manages without opt, but cannot see through calls then.
		result, err = s.optimize(ctx, path, code)
	}
	if !result.changed {
		result.code = raw // the light passes alone would change the object
	}
	return result, err
}

// withoutUseLists drops the directives on the order of uses, which only code that stays as it is can keep.
func withoutUseLists(raw []byte) []byte {
	code := make([]byte, 0, len(raw))
	for line := range bytes.Lines(raw) {
		if !bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("uselistorder ")) {
			code = append(code, line...)
		}
	}
	return code
}

// hasLoop spares most files the cost of two more processes.
func hasLoop(module *ir.Module) bool {
	return slices.ContainsFunc(module.Definitions(), (*ir.Definition).MayLoop)
}

// exemptFunctions names those that the user wants left alone and that could be inlined.
func exemptFunctions(module *ir.Module) []string {
	var names []string
	for _, d := range module.Definitions() {
		if !source.IsExempt(d) {
			continue
		}
		if f, err := d.Parse(); err == nil {
			if attrs := module.Expand(f.Attrs); !attrs.Has("noinline") && !attrs.Has("alwaysinline") {
				names = append(names, strings.Trim(d.Name, `"`))
			}
		}
	}
	return names
}

// optimizeLight runs the light passes and then the optimizer. For that long, the exempt functions
// are kept out of line: inlined, their loops would be their callers'.
func (s *session) optimizeLight(ctx context.Context, opt, path string, raw []byte, exempt []string) (optimized, error) {
	prepare := []string{"-passes=forceattrs," + lightPasses}
	restore := []string{"-passes=forceattrs"}
	for _, name := range exempt {
		prepare = append(prepare, "-force-attribute="+name+":noinline")
		restore = append(restore, "-force-remove-attribute="+name+":noinline")
	}
	light, err := runOpt(ctx, opt, raw, prepare...)
	if err != nil {
		return optimized{}, err
	}
	result, err := s.optimize(ctx, path, light)
	if result.changed && len(exempt) > 0 {
		result.code, err = runOpt(ctx, opt, result.code, restore...)
	}
	return result, err
}

func runOpt(ctx context.Context, opt string, code []byte, flags ...string) ([]byte, error) {
	out, err := runJob(ctx, slices.Concat(job{opt, "-S"}, flags), code)
	return out.stdout, err
}

// optimize runs the optimizer on the IR that came from the source at path.
func (s *session) optimize(ctx context.Context, path string, code []byte) (optimized, error) {
	dir, err := s.tempDir()
	if err != nil {
		return optimized{}, err
	}
	in := filepath.Join(dir, filepath.Base(path)+".ll")
	if err := os.WriteFile(in, code, 0o600); err != nil {
		return optimized{}, err
	}
	cmd := command(ctx, slices.Concat([]string{s.self}, s.flags, []string{in}))
	cmd.Args[0] = "polly-go" // under the name of a link it would be the wrapper again
	if stderrHasColour() {
		cmd.Env = append(cmd.Env, "CLICOLOR_FORCE=1")
	}
	out, err := capture(cmd)
	if err != nil {
		return optimized{}, err
	}
	// The temporary directory means nothing to the user, and would make the log differ from run to run.
	log := bytes.ReplaceAll(out.stderr, []byte(dir+string(filepath.Separator)), nil)
	return optimized{code: out.stdout, changed: !bytes.Equal(out.stdout, code), log: log}, nil
}
