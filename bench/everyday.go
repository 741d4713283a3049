package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// twinSuffix ends the name of a twin: the same program, transformed in its source, with the same results.
const twinSuffix = ".fast"

// isWhole tells a program with its own main from a kernel for the harness.
func (k kernel) isWhole() bool { return slices.Contains(suites()[everydaySuite], k.group) }

func (k kernel) twinPath() string {
	return filepath.Join(filepath.Dir(k.path), k.name+twinSuffix+string(k.language()))
}

func (k kernel) hasTwin() bool {
	_, err := os.Stat(k.twinPath())
	return err == nil
}

// wholeCommand returns the command that builds a whole program. A comment "flags:" in its source adds to it.
func (b *builder) wholeCommand(ctx context.Context, k kernel, c compiler, path string) ([]string, error) {
	frontEnd, err := b.llvm.Compiler(ctx, k.language())
	if err != nil {
		return nil, err
	}
	source := k.path
	if c.family == twin {
		source = k.twinPath()
	}
	flags, cpuFlag, wrapper := []string{"-O3", "-lm", "-I" + filepath.Join(b.root, "bench", "kernels")}, "-march=", "launch"
	switch k.language() {
	case toolchain.Rust:
		flags, cpuFlag, wrapper = []string{"--crate-name=p", "--edition=2021", "-Copt-level=3", "-Ccodegen-units=1"}, "-Ctarget-cpu=", "rustc"
	case toolchain.Fortran:
		flags = append(flags, "-J"+filepath.Dir(path))
	case toolchain.C, toolchain.CXX:
	}
	if b.march != "" {
		flags = append(flags, cpuFlag+b.march)
	}
	if own := regexp.MustCompile(`(?m)^(?://|!) flags: (.*)$`).FindStringSubmatch(k.source); own != nil {
		flags = append(flags, strings.Fields(own[1])...)
	}
	command := slices.Concat([]string{frontEnd, source, "-o", path}, flags)
	optimizer := b.optimizerOf(c)
	if optimizer == "" {
		return append(command, c.flags...), nil
	}
	for _, flag := range slices.Concat(c.flags, strings.Fields(b.pollyGoFlags)) {
		command = append(command, "-fpolly-go"+flag)
	}
	return append([]string{optimizer, wrapper}, command...), nil
}

// runWhole runs a program that prints a hash of its results, and on the standard error its seconds.
func runWhole(ctx context.Context, path string) (sample, error) {
	out, err := toolchain.Capture(exec.CommandContext(ctx, path))
	if err != nil {
		return sample{}, err
	}
	s := sample{hash: out.Stdout}
	if _, err := fmt.Sscan(out.Stderr, &s.seconds); err != nil {
		return s, fmt.Errorf("the program printed %q: %w", out.Stderr, err)
	}
	return s, nil
}
