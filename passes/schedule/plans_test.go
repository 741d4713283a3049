package schedule_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
	"github.com/polly-go/polly-go/internal/dev/toolchain"
)

// sweep has the distances (1, -1) and (0, 1). The verb stands for an attribute.
const sweep = `
int printf(const char *, ...);
%s __attribute__((noinline)) void sweep(int n, double grid[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n - 1; j++) grid[i][j] = (grid[i - 1][j + 1] + grid[i][j - 1]) / 2.5;
}
enum { N = 90 };
double g[N][N];
int main(void) {
  for (int i = 0; i < N * N; i++) g[i / N][i %% N] = i %% 13 / 7.;
  sweep(N, g);
  for (int i = 0; i < N * N; i++) printf("%%a\n", g[i / N][i %% N]);
}
`

func TestExportedPlansGiveTheSameCode(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	only, dir := "-only=product|factorize|clamped|stages|stream|steps", filepath.Join(k.Dir, "plans")
	k.Optimize(k.IR(shapes, testkit.Light, "-g"), only, "-export-plans="+dir)
	if plan := k.Read(filepath.Join(dir, "shapes.stream.1.plan")); !strings.Contains(plan, "\nkeep\n") {
		t.Errorf("the plan of a nest that is left alone is\n%s", plan)
	}
	in := k.IR(shapes, testkit.Light)
	if diff := testkit.Diff(k.Read(k.Optimize(in, only).Path), k.Read(k.Optimize(in, only, "-plans="+dir).Path)); diff != "" {
		t.Error(diff)
	}
}

func TestRunnersUpAreOtherLegalPlans(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	in, dir := k.IR(shapes, testkit.Light), filepath.Join(k.Dir, "plans")
	k.Optimize(in, "-only=rows", "-export-plans="+dir, "-plans-per-nest=3")
	best := filepath.Join(dir, "shapes.rows.1.plan")
	second := k.Read(best + ".2")
	if second == k.Read(best) {
		t.Errorf("the runner-up is the best plan:\n%s", second)
	}
	k.File("second/any.plan", second)
	k.Compare(in, "-only=rows", "-plans="+filepath.Join(k.Dir, "second")).RequireOptimized("rows")
}

func TestANestThatIsTooLargeIsKeptWhole(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	in := k.IR("../../bench/kernels/everyday/large_body.c", testkit.Light, "-I../../bench/kernels")
	dir := filepath.Dir(k.File("plans/kept.plan", "polly-go plan 1; function sweep; keep"))
	if diff := testkit.Diff(k.Read(in), k.Read(k.Optimize(in, "-only=sweep", "-plans="+dir).Path)); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanInTheSource(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	const attribute = `__attribute__((annotate("polly-go plan 1; skew L2 L1 2; tile L1 7, L2 5; order L1/7 L2/5 L1")))`
	got := k.Compare(k.IR(k.File("sweep.c", fmt.Sprintf(sweep, attribute)), testkit.Light), "-only=sweep", "-print-ast")
	if got.RequireOptimized("sweep"); !strings.Contains(got.Log, "7 * c0") {
		t.Errorf("no tiles of 7 in\n%s", got.Log)
	}
}

func TestBadPlans(t *testing.T) {
	t.Parallel()
	k := testkit.New(t)
	in := k.IR(k.File("sweep.c", fmt.Sprintf(sweep, "")), testkit.Light, "-g")
	for text, want := range map[string]string{
		"jam  L1 many":  `bad.plan:3:9: expected a number`,
		"order L2 L1":   "it is not legal: S0[",
		"parallel L2":   "on line 5",
		"order L3 L1":   "no statement lies in L3 and L1",
		"shape L1(S0)":  "it is for loops of the shape L1(S0), and these are L1(L2(S0))",
		"nest 2":        "no nest that can be scheduled starts at that loop",
		"privatize A77": "there is no array A77",
	} {
		dir := filepath.Dir(k.File("plans/bad.plan", "polly-go plan 1\nfunction sweep\n"+text))
		if _, err := toolchain.Run(t.Context(), testkit.PollyGo(t), "-strict", "-plans="+dir, in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
