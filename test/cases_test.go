package test

import (
	"strings"
	"sync"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// backEnd optimizes, so that a false promise in the output's flags or metadata shows. It does not
// vectorize O2 IR, on which LLVM 22's own vectorizer gets narrow_index_wrap wrong.
func backEnd(form testkit.Form) []string {
	if form == testkit.O2 {
		return []string{"-O2", "-fno-vectorize"}
	}
	return []string{"-O2"}
}

func TestCasesKeepTheirBits(t *testing.T) {
	var mutex sync.Mutex
	tried, optimized := map[string]int{}, map[string]int{}
	files := eachSource(t, "testdata/cases/*.c", func(t *testing.T, number int, path string) {
		for i, form := range testkit.Forms() {
			for _, p := range pipelinesFor(number, i) {
				t.Run(string(form)+"/"+p.name, func(t *testing.T) {
					k := testkit.New(t)
					k.LinkFlags = backEnd(form)
					got := k.Execute(k.IR(path, form, "-std=c11", "-ffp-contract=off"), p.flags...)
					got.RequireStdout(k.Read(strings.TrimSuffix(path, ".c") + ".expected"))

					t.Log("generated code ran:", ranInKernel(got))
					mutex.Lock()
					defer mutex.Unlock()
					tried[p.name]++
					if ranInKernel(got) {
						optimized[p.name]++
					}
				})
			}
		}
	})
	for _, p := range pipelines() {
		t.Logf("%s: generated code ran in %d of %d programs", p.name, optimized[p.name], tried[p.name])
		if tried[p.name] >= files && optimized[p.name]*100 < tried[p.name]*70 {
			t.Errorf("%s: that is under 70%%", p.name)
		}
	}
}

func TestKnownTrapsOfOtherOptimizers(t *testing.T) {
	eachSource(t, "testdata/regressions/*.c", func(t *testing.T, number int, path string) {
		reference := testkit.New(t)
		reference.LinkFlags = []string{"-O0", "-ffp-contract=off"}
		want := reference.Run(reference.Link(path)).Stdout

		optimized := false
		for i, form := range testkit.Forms() {
			for _, p := range pipelinesFor(number, i) {
				t.Run(string(form)+"/"+p.name, func(t *testing.T) {
					k := testkit.New(t)
					k.LinkFlags = backEnd(form)
					got := k.Execute(k.IR(path, form, "-ffp-contract=off"), append(p.flags, "-only=^kernel$")...)
					got.RequireStdout(want)
					optimized = optimized || ranInKernel(got)
				})
			}
		}
		if !optimized && !strings.Contains(path, "impossible_guard") {
			t.Error("generated code never ran, so the trap was not sprung")
		}
	})
}

// The four programs compute the same three kernels, and print the same.
func TestEachLanguageKeepsItsBits(t *testing.T) {
	const want = "matmul 1891149438\nstencil 4107734556\ncolsum 3146575750\n"
	eachSource(t, "testdata/frontends/kernels.*", func(t *testing.T, number int, path string) {
		flags := []string{"-ffp-contract=off"}
		switch {
		case strings.HasSuffix(path, ".rs"):
			flags = nil
		case strings.HasSuffix(path, ".f90"):
			flags = append(flags, "-module-dir", t.TempDir())
		}
		for i, form := range testkit.Forms() {
			for _, p := range pipelinesFor(number, i) {
				t.Run(string(form)+"/"+p.name, func(t *testing.T) {
					k := testkit.New(t)
					got := k.Execute(k.IR(path, form, flags...), p.flags...)
					got.RequireStdout(want)
					// In raw C++ every subscript is still a call.
					if !ranInProduct(got) && (form != testkit.Raw || !strings.HasSuffix(path, ".cpp")) {
						t.Errorf("no generated code ran in the matrix product: %+v\n%+v", got.Runs, got.Stats.Rejected)
					}
				})
			}
		}
	})
}

func ranInProduct(r testkit.Result) bool {
	for function, runs := range r.Runs {
		if strings.Contains(function, "matmul") && runs.Optimized > 0 {
			return true
		}
	}
	return false
}
