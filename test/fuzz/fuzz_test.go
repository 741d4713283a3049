package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

func newTestLab(t *testing.T, pollyGo string) *lab {
	t.Helper()
	l, err := newLab(t.Context(), t.TempDir(), pollyGo)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func runHunt(t *testing.T, pollyGo string, args ...string) (h *hunt, log string) {
	t.Helper()
	var w strings.Builder
	h = newHunt(parseOptions(append(args, "-out", t.TempDir())), newTestLab(t, pollyGo), &w)
	if err := h.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return h, w.String()
}

func TestQuickSlice(t *testing.T) {
	t.Parallel()
	h, log := runHunt(t, testkit.PollyGo(t), "-write=nests", "-n=16", "-batch=4", "-shrink=0")
	// Speed is not judged here, since it depends on the machine.
	if all := h.total(); h.hasEnough() || all.optimized < all.tried/2 {
		t.Error(log)
	}
}

func TestProgramsGoThroughTheWrapper(t *testing.T) {
	t.Parallel()
	for _, subject := range allSubjects()[1:] {
		t.Run(subject.name, func(t *testing.T) {
			if _, err := testkit.New(t).LLVM.Compiler(t.Context(), subject.language); err != nil {
				testkit.Missing(t, err)
			}
			h, log := runHunt(t, testkit.PollyGo(t), "-write="+subject.name, "-n=5", "-batch=5", "-shrink=0", "-passes=scops,schedule<force>,codegen")
			if h.hasEnough() || h.total().optimized == 0 {
				t.Error(log)
			}
		})
	}
}

func TestCsmithSlice(t *testing.T) {
	t.Parallel()
	if _, err := csmithHeaders(); err != nil {
		testkit.Missing(t, err)
	}
	if h, log := runHunt(t, testkit.PollyGo(t), "-csmith", "-n=2"); h.hasEnough() {
		t.Error(log)
	}
}

// The files under testdata are what the fuzzer once found.
func TestPastDefectsStayFixed(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob("testdata/*")
	l := newTestLab(t, testkit.PollyGo(t))
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if _, err := testkit.New(t).LLVM.Compiler(t.Context(), toolchain.LanguageOf(path)); err != nil {
				testkit.Missing(t, err)
			}
			if err := replayFile(t.Context(), l, path, t.Output()); err != nil {
				t.Error(err)
			}
		})
	}
}

// The stand-in for polly-go turns every floating-point subtraction into an addition.
func TestAWrongOptimizerIsCaughtAndShrunk(t *testing.T) {
	t.Parallel()
	standIn := filepath.Join(t.TempDir(), "wrong")
	const script = `#!/bin/sh
while [ $# -gt 3 ]; do shift; done
sed 's/= fsub /= fadd /' "$1" > "$3"
`
	if err := os.WriteFile(standIn, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	h, log := runHunt(t, standIn, "-write=nests", "-n=200", "-batch=8", "-passes=scops,codegen")
	found, _ := filepath.Glob(filepath.Join(h.out, "*", "program.c"))
	if len(found) != 1 {
		t.Fatalf("want one defect:\n%s", log)
	}
	source := testkit.New(t).Read(found[0])
	if kernel, _, _ := strings.Cut(source, "void call_"); strings.Count(kernel, "] = ") > 1 || strings.Count(kernel, "for (") > 1 {
		t.Errorf("not shrunk:\n%s", source)
	}
	if result, err := h.lab.replay(t.Context(), source); err != nil || result.defect != wrong {
		t.Errorf("the reproducer shows no defect (%v):\n%s", err, source)
	}
}
