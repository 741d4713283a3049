package test

import (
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

func TestFollowingTheAdviceGetsTheNestOptimized(t *testing.T) {
	const counted = "for (int i = 0; i < n; i++)"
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
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			k := testkit.New(t)
			remarks := func(name string, v variant) string {
				return k.Optimize(k.IR(k.File(name, v.source()), testkit.Light), "-remarks").Log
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
