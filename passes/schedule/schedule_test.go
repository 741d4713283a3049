package schedule_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

const shapes = "testdata/shapes.c"

// plans gives for each kernel the counts that show the transformation which suits it.
func plans() map[string]string {
	return map[string]string{
		"product":     "schedule.tiled schedule.vectorized schedule.jammed storage.packed storage.held",
		"accumulator": "schedule.vectorized storage.packed storage.held",
		"shortest":    "schedule.vectorized storage.held",
		"triangle":    "schedule.vectorized storage.packed",
		"factorize":   "schedule.split schedule.vectorized storage.held",
		"columns":     "",
		"rows":        "schedule.jammed",
		"sweep":       "schedule.vectorized",
		"paths":       "schedule.split",
		"pivots":      "",
		"steps":       "schedule.tiled schedule.jammed schedule.vectorized",
		"upward":      "schedule.vectorized",
		"swapped":     "schedule.tiled",
		"transposed":  "schedule.vectorized",
		"clamped":     "schedule.split",
		"padded":      "schedule.split",
		"decimated":   "schedule.vectorized",
		"roots":       "schedule.vectorized",
		"stages":      "storage.contracted",
		"gated":       "schedule.jammed",
		"bordered":    "schedule.tiled",
	}
}

func TestEachShapeGetsItsPlan(t *testing.T) {
	k := testkit.New(t)
	stats := k.Optimize(k.IR(shapes, testkit.Light, "--target=x86_64-linux-gnu", "-march=haswell"), "-skip=main").Stats
	var generated []string
	for _, s := range stats.Scops {
		if !s.Generated {
			continue
		}
		generated = append(generated, s.Function)
		for count := range strings.FieldsSeq(plans()[s.Function]) {
			if s.Counts[count] == 0 {
				t.Errorf("%s: no %s in %v", s.Function, count, s.Counts)
			}
		}
	}
	if want := slices.Sorted(maps.Keys(plans())); !slices.Equal(slices.Sorted(slices.Values(generated)), want) {
		t.Errorf("generated %v, want %v", generated, want)
	}
}

func TestPlansKeepTheBits(t *testing.T) {
	for name, test := range map[string]struct {
		form  testkit.Form
		march string
		flags []string
	}{
		"native":       {testkit.Light, "-march=native", nil},
		"small caches": {testkit.O2, "-mtune=generic", []string{"-cache=2048,16384,65536"}},
		"threads":      {testkit.Light, "-march=native", []string{"-parallel", "-cache=4096,65536,262144"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			k.LinkFlags = append(k.LinkFlags, k.OpenMP())
			flags := append(test.flags, "-skip=main", "-passes=scops,simplify<quick>,optree,delicm,simplify<quick>,schedule<force>")
			k.Compare(k.IR(shapes, test.form, test.march), flags...).RequireOptimized(slices.Collect(maps.Keys(plans()))...)
		})
	}
}

func TestSmallSizesRunTheOriginal(t *testing.T) {
	k := testkit.New(t)
	runs := k.Compare(k.IR(shapes, testkit.Light), "-only=product").Runs["product"]
	if runs.Optimized == 0 || runs.Original < 2 {
		t.Errorf("runs are %+v; want the new code for large sizes, and the original for 1x1 and 2x3", runs)
	}
}

func TestASkewedLoopOfOneIterationRunsTheOriginal(t *testing.T) {
	k := testkit.New(t)
	runs := k.Compare(k.IR("testdata/skewed.c", testkit.Light), "-only=spread").Runs["spread"]
	if runs.Optimized != 1 || runs.Original != 1 {
		t.Errorf("runs are %+v; want the new code for 400 taps, and the original for one", runs)
	}
}

func TestFloatsSummedInADoubleFillTheirVectors(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("sum.c", `double residual(int n, const float *a, const float *b) {
  double sum = 0;
  for (int i = 1; i < n; i++) { float d = (a[i - 1] + a[i] + a[i + 1]) / b[i] - b[i - 1] / b[i + 1]; sum += (double)d * d; }
  return sum;
}`), testkit.Light, "--target=x86_64-linux-gnu", "-march=haswell")
	if got := k.Run(testkit.PollyGo(t), "-print-ast", "-o", os.DevNull, in); !strings.Contains(got.Stdout+got.Stderr, "vector=8") {
		t.Errorf("want 8 lanes in\n%s%s", got.Stdout, got.Stderr)
	}
}

func TestAMinimumOverAllRowsTakesNoLanesInTurn(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("least.c", `double limit(int n, const double *a, const double *b, const double *u) {
  double least = 1e30;
  for (int y = 0; y < n - 1; y++)
    for (int x = 0; x < n - 1; x++) {
      int at = y * n + x;
      double p = 0.6 / __builtin_sqrt(a[at] + u[at] / (b[at] + 1));
      double q = b[at] / (u[at + 1] - u[at]), r = b[at] / (a[at + n] - a[at]);
      least = __builtin_fmin(least, __builtin_fmin(p, __builtin_fmin(q, r)));
    }
  return least;
}`), testkit.Light, "--target=x86_64-linux-gnu", "-march=skylake-avx512", "-ffast-math")
	scops := k.Optimize(in).Stats.Scops
	if len(scops) != 1 || scops[0].Counts["schedule.vectorized"] != scops[0].Counts["codegen.waves"] {
		t.Errorf("rows in lanes that are no wave run one after another: %v", scops)
	}
}

func TestASumKeptInItsResultIsNotStoredAgain(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("sums.c", `void sums(int n, float out[n][n], float a[n][n], float row[n]) {
  for (int i = 0; i < n; i++)
    for (int d = 0; d < n; d++) {
      float sum = 0;
      for (int j = 0; j < n; j++) sum += row[j] * a[j][d];
      out[i][d] = sum;
    }
}`), testkit.Light)
	if log := k.Optimize(in, "-remarks=all").Log; !strings.Contains(log, "removed redundant writes") || strings.Contains(log, "write-kept") {
		t.Errorf("the last store stays:\n%s", log)
	}
}

func TestTheTestOfTheSizeFavoursTheOriginal(t *testing.T) {
	k := testkit.New(t)
	out := k.Read(k.Optimize(k.IR(shapes, testkit.Light), "-only=product").Path)
	branch := regexp.MustCompile(`label %polly\S*original, !prof (!\d+)`).FindStringSubmatch(out)
	if branch == nil || !strings.Contains(out, branch[1]+` = !{!"branch_weights", i32 1, i32 2000}`) {
		t.Errorf("no branch is weighted towards the original: %q", branch)
	}
}

// The tuned pipeline takes a shortcut when nothing asks about the models, as -stats does here.
func TestOutputDependsOnNeitherReportsNorThreads(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(shapes, testkit.Light)
	t.Setenv("GOMAXPROCS", "1")
	want := k.Read(k.Optimize(in).Path)
	t.Setenv("GOMAXPROCS", "7")
	if diff := testkit.Diff(want, k.Run(testkit.PollyGo(t), in).Stdout); diff != "" {
		t.Error(diff)
	}
}
