package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// These benchmarks run the real command. Each reports CPU time and peak memory at two sizes ten
// times apart, so that growth that is not linear, or a leak, shows.

// diamond is two blocks of ordinary code; @ stands for its number, $ for the next, and # for a real @.
const diamond = `b@:
  %p@ = getelementptr inbounds double, ptr %A, i64 @
  %x@ = load double, ptr %p@, align 8, !tbaa !0
  %c@ = fcmp ogt double %x@, 0.000000e+00
  br i1 %c@, label %then@, label %b$

then@:                                            ; preds = %b@
  %y@ = tail call double #llvm.fmuladd.f64(double %x@, double %x@, double 1.000000e+00)
  store double %y@, ptr %p@, align 8, !tbaa !0
  br label %b$

`

const countedLoop = `b@:
  br label %loop@
loop@:
  %i@ = phi i64 [ 0, %b@ ], [ %next@, %loop@ ]
  %p@ = getelementptr inbounds i64, ptr %A, i64 %i@
  store i64 %i@, ptr %p@, align 8
  %next@ = add nsw i64 %i@, 1
  %more@ = icmp slt i64 %next@, %n
  br i1 %more@, label %loop@, label %after@
after@:
  call void #opaque()
  br label %b$
`

// body strings the parts together into the blocks of a function.
func body(parts ...string) string {
	var out strings.Builder
	for i, part := range parts {
		out.WriteString(strings.NewReplacer("@", fmt.Sprint(i), "$", fmt.Sprint(i+1), "#", "@").Replace(part))
	}
	return fmt.Sprintf("%sb%d:\n  ret void\n", &out, len(parts))
}

func repeated(part string, n int) []string { return slices.Repeat([]string{part}, n) }

func writeModule(b *testing.B, functions int, body string) (path string, size int64) {
	f, err := os.Create(filepath.Join(b.TempDir(), "in.ll"))
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	for i := range functions {
		n, _ := fmt.Fprintf(w, "define void @f%d(ptr %%A, i64 %%n) {\n%s}\n\n", i, body)
		size += int64(n)
	}
	_, _ = w.WriteString("declare void @opaque()\n!0 = !{!1, !1, i64 0}\n!1 = !{!\"double\", !2, i64 0}\n!2 = !{!\"root\"}\n")
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return f.Name(), size
}

func measure(b *testing.B, functions int, body string, flags ...string) {
	pollyGo := testkit.PollyGo(b)
	in, size := writeModule(b, functions, body)
	var cpu time.Duration
	var peakKiB int64
	for b.Loop() {
		cmd := exec.Command(pollyGo, append(flags, "-strict", in, "-o", os.DevNull)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
		cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		peakKiB = max(peakKiB, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	seconds := cpu.Seconds() / float64(b.N)
	b.ReportMetric(seconds, "cpu-s")
	b.ReportMetric(float64(size)/1e6/seconds, "MB/cpu-s")
	b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
}

func BenchmarkNoLoops(b *testing.B) {
	text := body(repeated(diamond, 10)...)
	for _, megabytes := range []int{20, 200} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) { measure(b, megabytes*1e6/len(text), text) })
	}
}

// Every SCoP goes the whole way, through code generation.
func BenchmarkFunctions(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { measure(b, n, body(countedLoop), "-passes=simplify,codegen") })
	}
}

// One function has n blocks around one loop.
func BenchmarkBlocks(b *testing.B) {
	for _, n := range []int{4000, 40_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { measure(b, 1, body(append(repeated(diamond, n/2), countedLoop)...)) })
	}
}

// One function has n loops.
func BenchmarkLoops(b *testing.B) {
	for _, n := range []int{200, 2000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { measure(b, 1, body(repeated(countedLoop, n)...), "-passes=codegen") })
	}
}
