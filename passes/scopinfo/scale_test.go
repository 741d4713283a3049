package scopinfo_test

import (
	"fmt"
	"strings"
	"testing"
)

// loops returns a function with that many loops in sequence, each with a branch on data.
func loops(name string, count int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "define void @%s(ptr %%a, i64 %%n) {\nentry:\n  br label %%before0\n", name)
	for i := range count {
		fmt.Fprintf(&text, `before%[1]d:
  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i64 [ 0, %%before%[1]d ], [ %%next%[1]d, %%latch%[1]d ]
  %%p%[1]d = getelementptr i64, ptr %%a, i64 %%i%[1]d
  %%x%[1]d = load i64, ptr %%p%[1]d
  %%small%[1]d = icmp slt i64 %%x%[1]d, %[1]d
  br i1 %%small%[1]d, label %%raise%[1]d, label %%latch%[1]d
raise%[1]d:
  store i64 %[1]d, ptr %%p%[1]d
  br label %%latch%[1]d
latch%[1]d:
  %%next%[1]d = add nsw i64 %%i%[1]d, 1
  %%more%[1]d = icmp slt i64 %%next%[1]d, %%n
  br i1 %%more%[1]d, label %%loop%[1]d, label %%before%[2]d
`, i, i+1)
	}
	fmt.Fprintf(&text, "before%d:\n  ret void\n}\n", count)
	return text.String()
}

func TestALongSequenceIsCutIntoRegions(t *testing.T) {
	scops, statements := models(t, loops("f", 20)), 0
	for _, s := range scops {
		statements += len(s.Stmts)
	}
	if len(scops) != 3 || statements != 20 {
		t.Errorf("20 loops gave %d statements in %d regions, want 20 in 3", statements, len(scops))
	}
}

// BenchmarkGrowth shows that the time per loop stays the same in ten times the functions or blocks.
func BenchmarkGrowth(b *testing.B) {
	for _, count := range []int{200, 2000} {
		var functions strings.Builder
		for i := range count {
			functions.WriteString(loops(fmt.Sprint("f", i), 1))
		}
		for _, input := range [][2]string{{"functions", functions.String()}, {"blocks", loops("f", count)}} {
			b.Run(fmt.Sprint(input[0], "/", count), func(b *testing.B) {
				for b.Loop() {
					models(b, input[1])
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/loop")
			})
		}
	}
}
