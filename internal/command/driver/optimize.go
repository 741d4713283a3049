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

// optimized is the outcome of the optimizer on one module.
type optimized struct {
	code    []byte // IR
	changed bool
	log     []byte // remarks and warnings
}

// optimizeRaw optimizes the IR that a compiler's front end made of the source at path.
func (s *session) optimizeRaw(ctx context.Context, compiler, path string, raw []byte) (optimized, error) {
	module, err := ir.Parse(filepath.Base(path)+".ll", string(raw))
	if err != nil {
		return optimized{}, err
	}
	if !hasLoop(module) {
		if s.writesFiles() {
			return s.optimize(ctx, path, raw)
		}
		return optimized{}, nil
	}
	run, missing := passRunnerOf(ctx, compiler)
	if missing != nil {
		return s.optimize(ctx, path, raw) // which cannot see through calls then
	}
	return s.optimizeLight(ctx, run, path, raw, keptApart(module))
}

// hasLoop spares most files the cost of two more processes.
func hasLoop(module *ir.Module) bool {
	return slices.ContainsFunc(module.Definitions(), (*ir.Definition).MayLoop)
}

// keptApart names the functions that the light passes could inline and must not: those that the user wants left
// alone, and public ones whose loops would lose what the parameters say of overlap.
func keptApart(module *ir.Module) []string {
	var names []string
	for _, d := range module.Definitions() {
		header := module.Declaration(d.Name)
		if header == nil {
			continue
		}
		isPublic := len(header.Prefix.Without("internal", "private", "linkonce_odr", "available_externally")) == len(header.Prefix)
		knowsMore := isPublic && d.MayLoop() && slices.ContainsFunc(header.Params, func(p *ir.Param) bool {
			_, isResult := p.Attrs.Arg("sret")
			return p.Attrs.Has("noalias") && !isResult
		})
		if attrs := module.Expand(header.Attrs); (source.IsExempt(d) || knowsMore) && !attrs.Has("noinline") && !attrs.Has("alwaysinline") {
			names = append(names, strings.Trim(d.Name, `"`))
		}
	}
	return names
}

// optimizeLight runs the light passes and then the optimizer. For the former, some functions are kept out of line.
func (s *session) optimizeLight(ctx context.Context, run passRunner, path string, raw []byte, apart []string) (optimized, error) {
	var prepare, restore []string
	for _, name := range apart {
		prepare = append(prepare, "-force-attribute="+name+":noinline")
		restore = append(restore, "-force-remove-attribute="+name+":noinline")
	}
	passes := lightPasses
	if bytes.Contains(raw, []byte(`!{!"VP", i32 1,`)) {
		passes += ",function(pgo-memop-opt)" // the back end, which gets no profile, would not use these sizes
	}
	light, err := run(ctx, raw, passes, prepare...)
	if err == nil && len(apart) > 0 {
		light, err = run(ctx, light, "forceattrs", restore...)
	}
	if err != nil {
		return optimized{}, err
	}
	return s.optimize(ctx, path, light)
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
	cmd := command(ctx, slices.Concat([]string{s.self}, s.optimizerFlags(), []string{in}))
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
