package codegen_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

const promises = "testdata/promises.c"

func TestKeepsStoresTrapsErrnoAndRounding(t *testing.T) {
	for _, threads := range []string{"-parallel=false", "-parallel"} {
		t.Run(threads, func(t *testing.T) {
			t.Setenv("OMP_NUM_THREADS", "3")
			k := testkit.New(t)
			k.LinkFlags = append(k.LinkFlags, "-lm", k.OpenMP())
			got := k.Compare(k.IR(promises, testkit.Light, "-march=native"), threads, "-skip=main|print")
			got.RequireOptimized("lower", "quotients", "product")
			if threaded := strings.Contains(k.Read(got.Path), "GOMP_parallel"); threaded != (threads == "-parallel") {
				t.Errorf("calls the OpenMP runtime: %v", threaded)
			}
		})
	}
}

func TestKeepsSourceLines(t *testing.T) {
	k := testkit.New(t)
	out := k.Read(k.Optimize(k.IR(promises, testkit.Light, "-g"), "-only=product", "-parallel").Path)
	source, err := os.ReadFile(promises)
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(string(source), "c[i][j] += a[i][k] * b[k][j]")
	call := regexp.MustCompile(`call <\d+ x double> @llvm\.fmuladd.*!dbg (!\d+)`).FindStringSubmatch(out)
	if call == nil {
		t.Fatal("no vector fmuladd with a location")
	}
	location := regexp.MustCompile(`(?m)^` + call[1] + ` = !DILocation\(.*line: (\d+)`).FindStringSubmatch(out)
	if want := strconv.Itoa(1 + strings.Count(before, "\n")); location == nil || location[1] != want {
		t.Errorf("location is %v, want line %s", location, want)
	}
}

func TestPrintsWhatEachLoopIs(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("loops.c", `
void sums(long n, int s[restrict], int a[restrict][100]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 100; j++) s[i] += a[i][j];
}
void shift(long n, int a[][100]) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < 100; j++) a[i][j] = a[i - 1][j] + 1;
}
void once(long n, long m, double *a) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m && j < 1; j++) a[i] *= 2;
}
void scale(long n, double a[restrict][4000], double b[restrict][4000]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < 4000; j++) a[i][j] = 2 * b[i][j];
}`), testkit.Light)
	for _, test := range []struct{ flags, want string }{
		{"-only=sums -passes=scops,codegen", "parallel outermost-parallel|innermost reduction-parallel"},
		{"-only=shift -passes=scops,codegen", "|innermost parallel outermost-parallel innermost-parallel"},
		{"-only=scale -parallel", "parallel outermost-parallel executed-in-parallel|innermost parallel innermost-parallel"},
		{"-only=once -parallel -passes=scops,schedule<force>", "innermost parallel outermost-parallel innermost-parallel"},
		{"-only=shift -parallel-force -passes=scops,schedule<force>", "|innermost parallel outermost-parallel innermost-parallel executed-in-parallel"},
	} {
		var comments []string
		for line := range strings.Lines(k.Optimize(in, append(strings.Fields(test.flags), "-print-ast")...).Log) {
			if _, comment, _ := strings.Cut(strings.TrimSpace(line), "// "); strings.Contains(line, "for (") {
				comments = append(comments, comment)
			}
		}
		if got := strings.Join(comments, "|"); got != test.want {
			t.Errorf("%s: loops are %q, want %q", test.flags, got, test.want)
		}
	}
}

func TestLeavesItsOwnOutputAlone(t *testing.T) {
	k := testkit.New(t)
	once := k.Optimize(k.IR(promises, testkit.Light), "-only=product")
	if len(once.Stats.Scops) != 1 || !once.Stats.Scops[0].Generated {
		t.Fatalf("nothing was generated: %+v", once.Stats)
	}
	text := k.Read(once.Path)
	if diff := testkit.Diff(text, k.Read(k.Optimize(k.File("again.ll", text), "-only=product").Path)); diff != "" {
		t.Errorf("a second run changed the output:\n%s", diff)
	}
}

func TestAllocatesOnceForAllBuffers(t *testing.T) {
	k := testkit.New(t)
	got := k.Optimize(k.IR(k.File("two.c", `
void two(int n, double a[n][n], double b[n][n], double c[n][n], double d[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) d[i][j] += c[i][k] * b[k][j];
}`), testkit.Light))
	calls := regexp.MustCompile(`call .*@malloc\(`).FindAllString(k.Read(got.Path), -1)
	if packed := got.Stats.Scops[0].Counts["storage.packed"]; packed < 2 || len(calls) != 1 {
		t.Errorf("%d buffers take %d allocations, want several in one", packed, len(calls))
	}
}
