package testkit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// Optimized is what polly-go made of an IR file.
type Optimized struct {
	// Path names the output.
	Path string
	// Log is polly-go's stderr, where -remarks and the -print flags write.
	Log   string
	Stats toolchain.Stats
}

// Optimize runs polly-go -strict with the flags on an IR file, and verifies the output.
func (k *Kit) Optimize(in string, flags ...string) Optimized {
	k.t.Helper()
	out, statsPath := k.fresh(in, ".out.ll"), k.fresh(in, ".json")
	args := slices.Concat([]string{"-strict", "-stats=" + statsPath, "-o", out}, flags, []string{in})
	log := k.Run(PollyGo(k.t), args...).Stderr
	k.Verify(out)
	stats, err := toolchain.ReadStats(statsPath)
	k.check(err)
	return Optimized{Path: out, Log: log, Stats: stats}
}

// A Result is a run of an optimized program.
type Result struct {
	Optimized
	Stdout string
	// Runs says, by function, how often generated code and the original ran.
	Runs map[string]toolchain.Runs

	t testing.TB
}

// Execute optimizes a whole program's IR with -instrument and the flags, links it and runs it.
func (k *Kit) Execute(in string, flags ...string) Result {
	k.t.Helper()
	optimized := k.Optimize(in, append([]string{"-instrument"}, flags...)...)
	var runtime []string
	if slices.ContainsFunc(flags, func(f string) bool { return strings.HasPrefix(f, "-parallel") }) {
		runtime = append(runtime, k.OpenMP())
	}
	out := k.Run(k.Link(optimized.Path, runtime...))
	return Result{Optimized: optimized, Stdout: out.Stdout, Runs: toolchain.ParseRuns(out.Stderr), t: k.t}
}

// Compare is [Kit.Execute], and ends the test unless the program prints what it printed before
// it was optimized, which must be something.
func (k *Kit) Compare(in string, flags ...string) Result {
	k.t.Helper()
	want := k.Run(k.Link(in)).Stdout
	if want == "" {
		k.t.Fatalf("%s prints nothing to compare", in)
	}
	got := k.Execute(in, flags...)
	got.RequireStdout(want)
	return got
}

// RequireStdout ends the test unless the program printed want.
func (r Result) RequireStdout(want string) {
	r.t.Helper()
	if r.Stdout != want {
		r.t.Fatalf("the optimized program prints something else:\n%s%s", Diff(want, r.Stdout), r.Log)
	}
}

// RequireOptimized fails the test unless generated code ran in each of the functions.
func (r Result) RequireOptimized(functions ...string) {
	r.t.Helper()
	for _, function := range functions {
		if r.Runs[function].Optimized == 0 {
			r.t.Errorf("no generated code ran in %s\nruns: %+v\nstats: %+v\n%s", function, r.Runs, r.Stats, r.Log)
		}
	}
}

// Diff shows the first few lines at which two texts differ; it is empty if they are equal.
func Diff(want, got string) string {
	const mostShown = 8
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	var shown []string
	for i := range min(len(wantLines), len(gotLines)) {
		if wantLines[i] != gotLines[i] && len(shown) < mostShown {
			shown = append(shown, fmt.Sprintf("line %d: want %q\n         got %q\n", i+1, wantLines[i], gotLines[i]))
		}
	}
	if len(wantLines) != len(gotLines) {
		shown = append(shown, fmt.Sprintf("want %d lines, got %d\n", len(wantLines), len(gotLines)))
	}
	return strings.Join(shown, "")
}
