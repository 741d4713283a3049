package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// columnWalk gains from an interchange, unless one of its holes stands in the way.
const columnWalk = `
#include <math.h>
#include <stdlib.h>
double scale(double);
DECLARE
void kernel(int n, double a[restrict n][n], double b[restrict n][n], double *p, double *q, int *x) {
  BEFORE
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      a[i][j] += b[i][j];
      INSIDE
    }
  AFTER
}
`

// A variant is columnWalk with some pairs of old and new text replaced.
type variant []string

func (v variant) source() string {
	return strings.NewReplacer("DECLARE", "", "BEFORE", "", "INSIDE", "", "AFTER", "").Replace(strings.NewReplacer(v...).Replace(columnWalk))
}

// updates returns statements that each change a plane of their own.
func updates(first, end int) (text string) {
	for plane := first; plane < end; plane++ {
		text += fmt.Sprintf("a[i + %d * n][j] = b[i][j] * %[1]d;", plane+1)
	}
	return text
}

// scratchRows returns two nests, each with an array of its own.
func scratchRows(declare, release string) string {
	return strings.Repeat("for (int j = 0; j < n; j++) {"+declare+
		"for (int i = 0; i < n; i++) t[i] = b[i][j]; for (int i = 0; i < n; i++) a[i][j] += t[n - 1 - i];"+release+"}", 2)
}

func TestFollowingTheAdviceGetsTheNestOptimized(t *testing.T) {
	const (
		counted    = "for (int i = 0; i < n; i++)"
		convergent = "__attribute__((convergent, const)) double lane(void);"
		manyCases  = "i % 7 != 1 && j % 5 != 2 && i != j && i != 2 * j && 3 * i != j && i + j != n && i + 2 * j != n && 2 * i + j != n && 5 * i != j + n"
		product    = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) a[i][j] += b[i][k] * b[k][j];"
	)
	for _, c := range []struct {
		reason, advice    string
		refused, followed variant
	}{
		{"optnone", "without the optnone attribute", variant{"DECLARE", "__attribute__((optnone, noinline))"}, nil},
		{"strict-fp", "keep FENV_ACCESS", variant{"DECLARE", "#pragma STDC FENV_ACCESS ON"}, nil},
		{"volatile", "copy the value to a plain variable",
			variant{"INSIDE", "a[i][j] *= *(volatile double *)p;"},
			variant{"BEFORE", "double f = *(volatile double *)p;", "INSIDE", "a[i][j] *= f;"}},
		{"atomic", "update the atomic one after the loop",
			variant{"INSIDE", "__atomic_fetch_add(x, b[i][j] > 0, 0);"},
			variant{"BEFORE", "int count = 0;", "INSIDE", "count += b[i][j] > 0;", "AFTER", "__atomic_fetch_add(x, count, 0);"}},
		{"call", "declare it const or pure",
			variant{"INSIDE", "a[i][j] = scale(a[i][j]);"},
			variant{"DECLARE", "__attribute__((const)) double scale(double);", "INSIDE", "a[i][j] = scale(a[i][j]);"}},
		{"irreducible", "remove the jump", variant{"BEFORE", "int i = 0, j = 0; if (*x) goto in;", "int j = 0;", "j = 0;", "int i = 0;", "i = 0;", "INSIDE", "in:;"}, nil},
		{"instruction", "move it out of the loop",
			variant{"DECLARE", "typedef double __attribute__((address_space(1))) far; far *factor;", "INSIDE", "a[i][j] *= *factor;"},
			variant{"DECLARE", "typedef double __attribute__((address_space(1))) far; far *factor;", "BEFORE", "double f = *factor;", "INSIDE", "a[i][j] *= f;"}},
		{"loop-bound", "a bound that the loop does not change", variant{"j < n;", "a[0][j] > 0;", counted, "for (int i = 1; a[i][j] > 0; i++)"}, nil},
		{"error-exit", "check the data before the loop, or after it",
			variant{"INSIDE", "if (b[i][j] < 0) abort();"},
			variant{"BEFORE", "int bad = 0;", "INSIDE", "bad |= b[i][j] < 0;", "AFTER", "if (bad) abort();"}},
		{"variant-base", "index one array", variant{"INSIDE", "(b[i][j] > 0 ? p : q)[i * n + j] = 1;"}, variant{"INSIDE", "p[i * n + j] = b[i][j] > 0;"}},
		{"unbounded-access", "declare the pointers restrict",
			variant{"INSIDE", "q[i * n + j] = p[(int)b[i][j]];"},
			variant{"INSIDE", "q[i * n + j] = p[(int)b[i][j]];", "double *p", "double *restrict p"}},
		{"unbounded-access", "bound the subscript with a mask",
			variant{"INSIDE", "q[i * n + j] = p[(int)b[i][j]];"}, variant{"INSIDE", "q[i * n + j] = p[(int)b[i][j] & 255];"}},
		{"convergent", "move the call out of the loop",
			variant{"DECLARE", convergent, "INSIDE", "a[i][j] *= lane();"},
			variant{"DECLARE", convergent, "BEFORE", "double f = lane();", "INSIDE", "a[i][j] *= f;"}},
		{"no-region", "split it into smaller loops", variant{"INSIDE", strings.Repeat("if (*x > i) *p += *q;", 320)},
			variant{"AFTER", "for (int i = 0; i < n; i++) {" + strings.Repeat("if (*x > i) *p += *q;", 320) + "}"}},
		{"inner-nest", "or out of the nest", variant{"BEFORE", "for (int t = 0; t < n; t++) if (x[t])"}, variant{"BEFORE", "if (*x) for (int t = 0; t < n; t++)"}},
		{"unsafe-load", "read the size or pointer into a local variable",
			variant{"INSIDE", "((double ***)p)[i] = (double **)x; a[i][j] += (**(double ***)q)[i];"},
			variant{"BEFORE", "double *row = **(double ***)q;", "INSIDE", "((double ***)p)[i] = (double **)x; a[i][j] += row[i];"}},
		{"array-shape", "the same row length",
			variant{"BEFORE", "int m = x[0], w = x[1];", "INSIDE", "p[i * m] += p[i * w + 1];"}, variant{"BEFORE", "int m = *x;", "INSIDE", "p[i * m + j] += p[i * m + j + 1];"}},
		{"guard-never-holds", "keep subscripts inside their rows", variant{"INSIDE", "if (i + 1 >= n) abort();"}, variant{"INSIDE", "if (i >= n) abort();"}},
		{"too-complex", "fewer conditions", variant{"INSIDE", "if (" + manyCases + ") a[i][j] = 0;"}, variant{"INSIDE", "if (i != j) a[i][j] = 0;"}},
		{"no-statements", "remove the loop", variant{"BEFORE", "for (int t = 0; t < n; t++) {} scale(0);"}, variant{"BEFORE", "scale(0);"}},
		{"over-quota", "split the loop nest", variant{"INSIDE", updates(0, 100)},
			variant{"INSIDE", updates(0, 4), "AFTER", "scale(0); for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) {" + updates(4, 8) + "}"}},
		{"block-address", "move the loops into a function of their own",
			variant{"AFTER", "out: *(void **)q = &&out;"}, variant{"AFTER", "} void other(void **q) { out: *q = &&out;"}},
		{"unsafe-place", "move the loops into an ordinary function",
			variant{"DECLARE", "__attribute__((no_caller_saved_registers))"}, nil},
		{"stack-growth", "allocate them on the heap", variant{"BEFORE", scratchRows("double t[9000];", "")}, variant{"BEFORE", scratchRows("double *t = malloc(72000);", "free(t);")}},
		{"name-clash", "rename that function",
			variant{"DECLARE", "static int malloc_(int n) __asm__(\"malloc\"); __attribute__((used)) static int malloc_(int n) { return n; }", "#include <stdlib.h>", "", "BEFORE", product},
			variant{"DECLARE", "__attribute__((used)) static int mine(int n) { return n; }", "BEFORE", product}},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			remarks := func(name string, v variant) string {
				return k.Optimize(k.IR(k.File(name, v.source()), testkit.Light), "-remarks=all").Log
			}
			if log := remarks("refused.c", c.refused); !strings.Contains(log, ": "+c.reason+"]") || !strings.Contains(log, c.advice) {
				t.Errorf("want the reason %s and the advice %q, got\n%s", c.reason, c.advice, log)
			}
			if log := remarks("followed.c", c.followed); !strings.Contains(log, "[schedule: scheduled]") {
				t.Errorf("after the advice:\n%s", log)
			}
		})
	}
}
