package driver

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// lightPasses turn a front end's output into the form that the optimizer does best on: small
// functions inlined and variables in registers, but the loops still as they were written.
const lightPasses = "forceattrs,cgscc(inline,function(sroa,early-cse,simplifycfg))"

// A passRunner runs a list of LLVM's passes on IR text, with some of LLVM's options.
type passRunner func(ctx context.Context, code []byte, passes string, options ...string) ([]byte, error)

// passRunnerOf returns the opt that goes with a compiler. Without one it returns the compiler
// itself, if that can leave out passes, and otherwise an error.
func passRunnerOf(ctx context.Context, compiler string) (passRunner, error) {
	opt, missing := toolsOf(compiler).find(optTool)
	if missing == nil {
		return func(ctx context.Context, code []byte, passes string, options ...string) ([]byte, error) {
			out, err := runJob(ctx, slices.Concat(job{opt, "-S", "-passes=" + passes}, options), code)
			return out.stdout, err
		}, nil
	}
	clang := job{compiler, "-cc1", "-O2", "-w", "-emit-llvm", "-o", standardStream, "-x", "ir", standardStream}
	pipeline, err := runJob(ctx, clang.with("-mllvm", "-print-pipeline-passes", "-mllvm", "-opt-disable=gvn"), nil)
	if err != nil {
		return nil, missing
	}
	return func(ctx context.Context, code []byte, passes string, options ...string) ([]byte, error) {
		wanted := passNames(passes)
		others := slices.DeleteFunc(passNames(string(pipeline.stdout)), func(name string) bool { return slices.Contains(wanted, name) })
		j := clang.forTargetOf(code)
		for _, option := range append(options, "-opt-bisect-verbose=false", "-opt-disable="+strings.Join(others, ",")) {
			j = j.with("-mllvm", option)
		}
		out, err := runJob(ctx, j, code)
		return out.stdout, err
	}, nil
}

var (
	tripleLine = regexp.MustCompile(`(?m)^target triple = "(.*)"$`)
	// passName matches a name in a pipeline, with its parameters, and the parenthesis if it only holds passes.
	passName = regexp.MustCompile(`([\w-]+)(?:<[^>]*>)?(\()?`)
)

// forTargetOf keeps a job of clang's from overriding the target of IR.
func (j job) forTargetOf(code []byte) job {
	if triple := tripleLine.FindSubmatch(code); triple != nil {
		return j.with("-triple", string(triple[1]))
	}
	return j
}

func passNames(pipeline string) []string {
	var names []string
	for _, match := range passName.FindAllStringSubmatch(pipeline, -1) {
		if match[2] == "" && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	return names
}
