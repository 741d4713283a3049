package test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// A pipeline is a way to run polly-go.
type pipeline struct {
	name  string
	flags []string
}

func pipelines() []pipeline {
	return []pipeline{
		{"default", nil},
		{"mse", []string{"-passes=scops,simplify,mse"}},
		{"force", []string{"-passes=scops,simplify,optree,delicm,simplify,schedule<force>,codegen"}},
	}
}

// eachSource runs a parallel subtest for every file that matches a pattern, and waits for them.
func eachSource(t *testing.T, pattern string, test func(t *testing.T, number int, path string)) (count int) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s (%v)", pattern, err)
	}
	t.Run("file", func(t *testing.T) {
		for number, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, number, path)
			})
		}
	})
	return len(paths)
}

// pipelinesFor returns the pipelines to try on one form of one file: all of them in an exhaustive
// run, else one, in turn, so that each file meets each form and each pipeline.
func pipelinesFor(file, form int) []pipeline {
	all := pipelines()
	if testkit.Exhaustive() {
		return all
	}
	return all[(file+form)%len(all):][:1]
}

// ranInKernel says whether generated code ran in a function other than main and the helpers of check.h.
func ranInKernel(r testkit.Result) bool {
	for function, runs := range r.Runs {
		helper := function == "main" || strings.HasPrefix(function, "fill_") || strings.HasPrefix(function, "hash_")
		if !helper && runs.Optimized > 0 {
			return true
		}
	}
	return false
}
