package codegen_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
)

func TestTrialGoesBackToAFasterOriginal(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("trials are for x86-64")
	}
	t.Parallel()
	// The longest wait, and half of the calls that then take turns.
	const calls, mostOfNewCode = 500, 320 + 28/2
	b := newBuild(t, "trial.c", "-Wl,--wrap=malloc")
	want := b.Run(b.plain()).Stdout
	callsOfNewCode := func(flags ...string) int {
		program, _ := b.wrapped(append(flags, "-cpus=own")...)
		got := b.Run(program)
		if got.Stdout != want {
			t.Errorf("%v: the program prints %q, want %q", flags, got.Stdout, want)
		}
		count, err := strconv.Atoi(strings.TrimSpace(got.Stderr))
		if err != nil {
			t.Fatal(err)
		}
		return count
	}
	without, with := callsOfNewCode("-no-trials"), callsOfNewCode()
	if without < calls || with == 0 || with > without*mostOfNewCode/calls {
		t.Errorf("new code allocated %d times with trials, and %d times without", with, without)
	}
}
