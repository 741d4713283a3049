package prune_test

import (
	"maps"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

func TestDropsWhatCannotGain(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("loops.c", `
void single(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] *= 2;
}
void few(double a[][20]) {
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 20; j++) a[i][j] *= 2;
}
void enough(double a[][20]) {
  for (int i = 0; i < 11; i++)
    for (int j = 0; j < 20; j++) a[i][j] *= 2;
}
void unbounded(int n, double a[][2]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 2; j++) a[i][j] *= 2;
}`), testkit.Light)
	got := map[string]string{}
	for _, r := range k.Optimize(in, "-passes=scops,prune").Stats.Rejected {
		got[r.Function] = r.Reason
	}
	if want := map[string]string{"single": "single-loop", "few": "few-iterations"}; !maps.Equal(got, want) {
		t.Errorf("dropped %v, want %v", got, want)
	}
}
