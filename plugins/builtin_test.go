package plugins_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// builtinNames reads the table of passes, so that a new pass is held to these tests too.
func builtinNames(t *testing.T) []string {
	var names []string
	for _, name := range regexp.MustCompile(`(?m)^[a-z][a-z0-9-]* `).FindAllString(pollyGo(t, "-list-passes").expect(0).stdout, -1) {
		if name != "scops " {
			names = append(names, strings.TrimSpace(name))
		}
	}
	if len(names) < 10 {
		t.Fatalf("found only the passes %v", names)
	}
	return names
}

// sameWith runs polly-go with and without one more flag, compares all that it writes, and returns the IR.
func sameWith(t *testing.T, flag string, args ...string) string {
	t.Helper()
	stats := filepath.Join(t.TempDir(), "stats.json")
	run := func(args ...string) (ir, all string) {
		o := pollyGo(t, append(args, "-remarks", "-print-ast", "-stats="+stats)...).expect(0)
		counts, _ := os.ReadFile(stats)
		log := regexp.MustCompile(`.* stands in for .*\n`).ReplaceAllString(o.stderr, "")
		return o.stdout, o.stdout + log + string(counts)
	}
	ir, want := run(args...)
	if _, got := run(append(args, flag)...); got != want {
		t.Errorf("%s changes the result of %v:\n%s", flag, args, testkit.Diff(want, got))
	}
	return ir
}

func TestEveryPassOutOfProcess(t *testing.T) {
	k := testkit.New(t)
	in := k.IR("testdata/kernels.c", testkit.Light, "-g")
	for _, name := range builtinNames(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			link := filepath.Join(k.Dir, "polly-go-pass-"+name)
			if err := os.Symlink(testkit.PollyGo(t), link); err != nil {
				t.Fatal(err)
			}
			notes := pollyGo(t, "-load-plugin="+link, "-list-passes").expect(0, "stands in for the pass "+name+"\n").stderr
			if strings.Count(notes, "\n") != 1 {
				t.Errorf("the link serves more than its pass:\n%s", notes)
			}
			if sameWith(t, "-load-plugin="+link, in, "-strict", "-passes="+name+",codegen") == k.Read(in) {
				t.Error("no code was generated")
			}
		})
	}
}

func TestPipelinesOutOfProcess(t *testing.T) {
	k := testkit.New(t)
	in := k.IR("testdata/kernels.c", testkit.Raw)
	for _, flags := range [][]string{
		{"-strict"},
		{"-strict", "-passes=scops,simplify,mse<max-bytes=4096>", "-instrument"},
		{"-strict", "-passes=simplify,optree,delicm,schedule<force>", "-parallel", "-cache=4K,16K,64K"},
		{"-budget=20000"},
	} {
		sameWith(t, "-out-of-process", append(flags, in)...)
	}
}

func TestRowPointersOutOfProcess(t *testing.T) {
	k := testkit.New(t)
	in := k.IR(k.File("rows.c", `void add(long n, double **a, double **b) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i][j] += b[j][i];
}`), testkit.Light)
	sameWith(t, "-out-of-process", in, "-strict", "-passes=codegen", "-export-scops="+k.Dir)
	matches(t, k.Read(exported(t, k.Dir, "add.")), "OP_ROWS")
}

// TestSharedOutOfProcess takes a sample of the shared inputs, or all if POLLY_GO_ALL_SHARED is set.
func TestSharedOutOfProcess(t *testing.T) {
	var files []string
	for _, dir := range []string{"cases", "corpus"} {
		err := filepath.WalkDir(testkit.Shared(t, dir), func(path string, _ fs.DirEntry, err error) error {
			if ext := filepath.Ext(path); ext == ".c" || ext == ".ll" {
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for i, file := range files {
		if i%64 != 0 && os.Getenv("POLLY_GO_ALL_SHARED") == "" {
			continue
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			if filepath.Ext(file) == ".c" {
				file = testkit.New(t).IR(file, testkit.Light)
			}
			sameWith(t, "-out-of-process", file)
			sameWith(t, "-out-of-process", file, "-passes=scops,simplify,mse")
		})
	}
}

// loopFunction returns a function with one loop nest, after some other instructions.
func loopFunction(name, before string) string {
	return fmt.Sprintf(`define void @%s(ptr noalias %%a, ptr noalias %%b, i64 %%n) {
entry:
%s  br label %%start
start:
  br label %%rows
rows:
  %%i = phi i64 [ 0, %%start ], [ %%i1, %%next ]
  br label %%cells
cells:
  %%j = phi i64 [ 0, %%rows ], [ %%j1, %%cells ]
  %%from = getelementptr inbounds [1000 x double], ptr %%a, i64 %%j, i64 %%i
  %%to = getelementptr inbounds double, ptr %%b, i64 %%i
  %%x = load double, ptr %%from
  %%y = load double, ptr %%to
  %%sum = fadd double %%x, %%y
  store double %%sum, ptr %%to
  %%j1 = add nsw i64 %%j, 1
  %%more = icmp slt i64 %%j1, %%n
  br i1 %%more, label %%cells, label %%next
next:
  %%i1 = add nsw i64 %%i, 1
  %%again = icmp slt i64 %%i1, 1000
  br i1 %%again, label %%rows, label %%done
done:
  ret void
}
`, name, before)
}

func TestLargeFunction(t *testing.T) {
	k := testkit.New(t)
	call := `  call void asm sideeffect "` + strings.Repeat("nop;", 5000) + `", ""()` + "\n"
	in := k.File("large.ll", loopFunction("large", strings.Repeat(call, 1050)))
	flags := []string{in, "-strict", "-passes=codegen"}
	want := pollyGo(t, flags...).expect(0).stdout
	if got := pollyGo(t, append(flags, "-out-of-process")...).expect(0).stdout; got != want || len(got) < 20<<20 || got == k.Read(in) {
		t.Errorf("got %d bytes and want %d, with new code", len(got), len(want))
	}
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	k := testkit.New(t)
	in := k.File("caf\xe9.ll", loopFunction(`"caf\E9"`, "  call void asm sideeffect \"# caf\xe9\", \"\"() ; \xff\n"))
	flags := []string{in, "-strict", "-passes=codegen"}
	want := pollyGo(t, flags...).expect(0).stdout
	if got := pollyGo(t, append(flags, "-out-of-process")...).expect(0).stdout; got != want || got == k.Read(in) {
		t.Errorf("want the same new code:\n%s", testkit.Diff(want, got))
	}
}

// BenchmarkModule runs the default pipeline on 200 SCoPs.
func BenchmarkModule(b *testing.B) {
	var module strings.Builder
	for i := range 200 {
		module.WriteString(loopFunction(fmt.Sprint("f", i), ""))
	}
	in := testkit.New(b).File("module.ll", module.String())
	for _, mode := range []string{"-out-of-process=false", "-out-of-process=true"} {
		b.Run(mode, func(b *testing.B) {
			testkit.PollyGo(b)
			var cpu time.Duration
			for b.Loop() {
				cpu += pollyGo(b, in, "-strict", mode).expect(0).cpu
			}
			b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
		})
	}
}
