package main

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/pipeline"
)

// runWithFaultyPass runs a command line with one more pass, which panics in the function fill.
func runWithFaultyPass(t *testing.T, args ...string) (stderr string, err error) {
	t.Helper()
	opts, err := parseFlags(args)
	if err != nil {
		t.Fatal(err)
	}
	faulty := &pipeline.Pass{Name: "faulty", Requires: []string{"scopinfo"}, RunScop: func(job *pipeline.Job) error {
		if job.Unit.Func.Name == "fill" {
			panic("bang")
		}
		return nil
	}}
	var log strings.Builder
	opts.OwnPasses = []*pipeline.Pass{faulty}
	err = optimize(t.Context(), opts, streams{out: &log, err: &log})
	return log.String(), err
}

func TestAFailedPassWarnsAndCanBeReproduced(t *testing.T) {
	k := testkit.New(t)
	out, stats, reproducer := filepath.Join(k.Dir, "out.ll"), filepath.Join(k.Dir, "stats.json"), filepath.Join(k.Dir, "bug.ll")
	args := []string{"-passes=faulty,codegen", "-cache=16K", "testdata/inputs/fill.ll", "-o", out}

	if _, err := runWithFaultyPass(t, append(args, "-strict")...); err == nil {
		t.Error("-strict let a failure pass")
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("-strict wrote an output")
	}

	log, err := runWithFaultyPass(t, append(args, "-stats="+stats, "-reproducer="+reproducer)...)
	warning, _, _ := strings.Cut(log, "\n")
	if err != nil || !strings.Contains(warning, "warning: pass faulty failed in fill: panic: bang") {
		t.Fatalf("got the error %v and the messages\n%s", err, log)
	}
	k.Verify(out)
	if got := k.Read(stats); strings.Count(got, `"generated": true`) != 1 || !strings.Contains(got, `"error": "panic: bang`) {
		t.Errorf("got the statistics\n%s", got)
	}

	text := k.Read(reproducer)
	_, command, _ := strings.Cut(text, "; RUN: polly-go ")
	if want := "-strict -passes=faulty,codegen -cache=16384,0,0 %s\n"; command != want || strings.Count(text, "define ") != 1 {
		t.Fatalf("want one function and the flags %s, got\n%s", want, text)
	}
	log, err = runWithFaultyPass(t, strings.Fields(strings.Replace(command, "%s", reproducer, 1))...)
	if err == nil || !strings.Contains(log, "error: pass faulty failed in fill: panic: bang") {
		t.Errorf("the reproducer gave the error %v and the messages\n%s", err, log)
	}
}

func TestAnInterruptedWriteLeavesTheOldFile(t *testing.T) {
	k := testkit.New(t)
	path := k.File("out.ll", "old")
	err := replaceFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		if k.Read(path) != "old" {
			t.Error("a kill at this point would leave half a file")
		}
		if err := syscall.Kill(os.Getpid(), syscall.SIGINT); err != nil {
			return err
		}
		time.Sleep(time.Second) // a signal arrives in its own time
		return err
	})
	if files, _ := os.ReadDir(k.Dir); err == nil || k.Read(path) != "old" || len(files) != 1 {
		t.Errorf("got the error %v, the content %q and the files %v", err, k.Read(path), files)
	}
}

func TestTheManualNamesEveryFlag(t *testing.T) {
	manual := strings.FieldsFunc(testkit.New(t).Read("../../docs/cli.md"), func(c rune) bool { return c == '`' || c == '=' })
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		if !slices.Contains(manual, "-"+f.Name) {
			t.Errorf("docs/cli.md lacks -%s", f.Name)
		}
	})
}
