package codegen_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// forced generates code whatever the cost model thinks of the gain.
const forced = "-passes=scops,simplify,optree,delicm,simplify,schedule<force>,storage"

// A build compiles one source file as a user would, with LLVM's whole pipeline behind polly-go.
type build struct {
	*testkit.Kit
	t      *testing.T
	source string
	// flags go to the compiler.
	flags []string
}

func newBuild(t *testing.T, source string, flags ...string) *build {
	if !filepath.IsAbs(source) {
		source = filepath.Join("testdata", source)
	}
	return &build{testkit.New(t), t, source, flags}
}

func (b *build) command(out string) []string {
	b.t.Helper()
	language := toolchain.LanguageOf(b.source)
	compiler, err := b.LLVM.Compiler(b.t.Context(), language)
	if err != nil {
		testkit.Missing(b.t, err)
	}
	if language == toolchain.Rust {
		return slices.Concat([]string{compiler, "-Copt-level=2", b.source}, b.flags,
			[]string{"--crate-name", filepath.Base(out), "--crate-type", "bin", "--emit=link", "--out-dir", filepath.Dir(out)})
	}
	if language == toolchain.Fortran {
		return slices.Concat([]string{compiler, "-O2", b.source, "-module-dir", b.Dir}, b.flags, []string{"-o", out})
	}
	return slices.Concat([]string{compiler, "-O2", b.source}, b.flags, []string{"-o", out})
}

// plain returns the path of what the compiler makes alone.
func (b *build) plain() string {
	b.t.Helper()
	out := filepath.Join(b.Dir, "plain")
	command := b.command(out)
	b.Run(command[0], command[1:]...)
	return out
}

// wrapped returns the path of what it makes under polly-go with the given flags, and the remarks.
func (b *build) wrapped(flags ...string) (path, remarks string) {
	b.t.Helper()
	out, wrapper, command := filepath.Join(b.Dir, "wrapped"), testkit.PollyGo(b.t), []string{"launch"}
	if toolchain.LanguageOf(b.source) == toolchain.Rust {
		link := filepath.Join(b.t.TempDir(), "polly-go-rustc")
		if err := os.Symlink(wrapper, link); err != nil {
			b.t.Fatal(err)
		}
		wrapper, command = link, nil
	}
	env := "POLLY_GO_FLAGS=-strict -remarks " + strings.Join(flags, " ")
	return out, b.Run("env", slices.Concat([]string{env, wrapper}, command, b.command(out))...).Stderr
}

// agrees requires that both builds print the same, and that new code ran in functions with each of the names.
func (b *build) agrees(functions []string, flags ...string) {
	b.t.Helper()
	b.agreesWith(b, functions, flags...)
}

// agreesWith is agrees with the plain program of another build as the reference.
func (b *build) agreesWith(reference *build, functions []string, flags ...string) {
	b.t.Helper()
	program, remarks := b.wrapped(append(flags, "-instrument")...)
	got, want := b.Run(program), b.Run(reference.plain()).Stdout
	if want == "" || got.Stdout != want {
		b.t.Errorf("the programs differ:\n%s%s", testkit.Diff(want, got.Stdout), remarks)
	}
	for _, function := range functions {
		if timesOptimized(got.Stderr, function) == 0 {
			b.t.Errorf("no new code ran in %s:\n%s%s", function, got.Stderr, remarks)
		}
	}
}

func timesOptimized(log, function string) (times int) {
	for name, runs := range toolchain.ParseRuns(log) {
		if strings.Contains(name, function) {
			times += runs.Optimized
		}
	}
	return times
}
