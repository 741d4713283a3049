package driver

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// checkup is a program with one kernel, which prints a hash of its result.
//
//go:embed checkup/checkup.c
var checkup []byte

// doctor shows which tools the wrapper would use, and proves that it optimizes with them.
func doctor(ctx context.Context, s *session, args []string) error {
	if len(args) > 0 {
		return usageError{errors.New("usage: polly-go doctor")}
	}
	row("polly-go", s.self, nil)
	cc, missing := cCompiler.findDefault()
	for _, t := range []tool{cCompiler, cxxCompiler, fortranCompiler} {
		s.describeCompiler(ctx, t)
	}
	describeRust(ctx)
	if missing != nil {
		return missing
	}
	verdict, err := s.proveOptimizes(ctx, cc)
	if err == nil {
		row("check", verdict, nil)
	}
	return err
}

func row(name, value string, err error) {
	if err != nil {
		value = "unavailable: " + err.Error()
	}
	fmt.Printf("%-10s %s\n", name, value)
}

func (s *session) describeCompiler(ctx context.Context, t tool) {
	path, err := t.findDefault()
	if err != nil {
		row(t.name, "", err)
		return
	}
	version, err := ask(ctx, path, "--version")
	version, _, _ = strings.Cut(version, "\n")
	row(t.name, path+": "+version, err)
	opt, err := s.optOf(ctx, path)
	row("  opt", opt, err)
}

// optOf returns the opt that the wrapper would use with a compiler.
func (s *session) optOf(ctx context.Context, compiler string) (string, error) {
	dir, err := s.tempDir()
	if err != nil {
		return "", err
	}
	p := askPlan(ctx, []string{compiler, "-c", "-x", "ir", standardStream}, dir)
	i := slices.IndexFunc(p.jobs, job.isCompiler)
	if i < 0 {
		return "", errors.New("this compiler is not LLVM's, so its calls pass straight through")
	}
	opt, missing := toolsOf(p.jobs[i][0]).find(optTool)
	if _, err := passRunnerOf(ctx, p.jobs[i][0]); missing != nil && err == nil {
		return "none, but the compiler runs the passes itself", nil
	}
	return opt, missing
}

func describeRust(ctx context.Context) {
	version, err := ask(ctx, "rustc", "-vV")
	headline, _, _ := strings.Cut(version, "\n")
	row("rustc", headline, err)
	if err == nil {
		tools, err := findRustTools(ctx, "rustc", version)
		row("  tools", strings.Join([]string{tools.Opt, tools.Disassembler, tools.Archiver, tools.Objcopy, tools.Clang,
			filepath.Join(tools.LinkerDir, "ld.lld")}, " "), err)
	}
}

var generatedCodeRan = regexp.MustCompile(`polly-go: multiply optimized=[1-9]`)

// proveOptimizes builds and runs the checkup with and without the wrapper.
func (s *session) proveOptimizes(ctx context.Context, cc string) (string, error) {
	plain, err := s.runCheckup(ctx, cc)
	if err != nil {
		return "", fmt.Errorf("the compiler alone does not work: %w", err)
	}
	launcher, err := s.link("launch")
	if err != nil {
		return "", err
	}
	wrapped, err := s.runCheckup(ctx, launcher, cc, flagPrefix+"strict", flagPrefix+"instrument")
	switch {
	case err != nil:
		return "", err
	case !generatedCodeRan.Match(wrapped.stderr):
		return "", errors.New("the test kernel was not optimized")
	case !bytes.Equal(plain.stdout, wrapped.stdout):
		return "", errors.New("the test kernel was optimized, but its result differs")
	}
	return "the test kernel was optimized, the generated code ran and gave the same bits", nil
}

func (s *session) runCheckup(ctx context.Context, compiler ...string) (output, error) {
	dir, err := s.tempDir()
	if err != nil {
		return output{}, err
	}
	program := filepath.Join(dir, "checkup")
	if _, err := runJob(ctx, append(compiler, "-O2", "-o", program, "-x", "c", standardStream), checkup); err != nil {
		return output{}, err
	}
	return runJob(ctx, job{program}, nil)
}
