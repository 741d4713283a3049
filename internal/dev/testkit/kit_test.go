package testkit_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

const sumSource = `#include <stdio.h>
int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }
int main(void) { printf("%d\n", sum(10)); }
`

func TestEveryFormRuns(t *testing.T) {
	for _, form := range testkit.Forms() {
		k := testkit.New(t)
		in := k.IR(k.File("sum.c", sumSource), form)
		if hasSlots := strings.Contains(k.Read(in), "alloca"); hasSlots != (form == testkit.Raw) {
			t.Errorf("%s IR has stack slots: %v", form, hasSlots)
		}
		if got := k.Run(k.Link(in)).Stdout; got != "45\n" {
			t.Errorf("%s IR prints %q", form, got)
		}
	}
}

func TestRunsAreSummedByFunction(t *testing.T) {
	got := toolchain.ParseRuns("noise\npolly-go: f optimized=1 original=2\n" +
		"polly-go: g optimized=0 original=7\npolly-go: f optimized=10 original=20\n")
	want := map[string]toolchain.Runs{"f": {Optimized: 11, Original: 22}, "g": {Original: 7}}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
