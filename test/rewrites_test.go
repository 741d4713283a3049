package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/polly-go/polly-go/internal/dev/testkit"
)

// A program is a kernel on three square matrices, with a hole for each thing that a harmless rewrite changes.
const program = `
#include <stdio.h>
#include <string.h>
enum { SIDE = 203 };
typedef INDEX index_t;
struct data { int n; double *a, *b, *c; } shared;
double x[SIDE * SIDE], y[SIDE * SIDE], z[SIDE * SIDE], other[SIDE];
static HELPER double times(double u, double v) { return u * v; }
#define AT(m, i, j) (HOME m)[(i) * N + (j)]
#define N (SIZE)
#define EACH(i, from, to) for (index_t i = from; i < to; i++)

__attribute__((noinline)) void kernel(struct data *d, int n, int padded, double *a, double *b, double *c) {
  ZEROING
  NEIGHBOUR
  NEST
}

int main(void) {
  volatile int n = SIDE;
  for (int i = 0; i < SIDE * SIDE; i++) x[i] = i % 13 / 7., y[i] = i % 11 / 9., z[i] = i % 5;
  shared = (struct data){n, x, y, z};
  kernel(&shared, n, n + 2, x, y, z);
  for (int i = 0; i < SIDE * SIDE; i += 97) printf("%a\n", z[i]);
}
`

// rewrites gives the choices for each hole. The first is the plain one.
func rewrites() [][]string {
	return [][]string{
		{"INDEX", "int", "long", "unsigned", "unsigned long"},
		{"SIZE", "n", "padded - 2", "d->n", "shared.n"},
		{"HOME", "", "d->", "shared."},
		{"HELPER", "inline", "__attribute__((noinline))"},
		{"ZEROING", "", "memset(HOME c, 0, sizeof(double) * N * N);", "EACH(i, 0, N * N) (HOME c)[i] = 0;"},
		{"NEIGHBOUR", "", "EACH(i, 0, N) other[i] = AT(b, i, i);"},
	}
}

func TestHarmlessRewritesKeepTheGain(t *testing.T) {
	const variants = 4
	for seed, kernel := range []struct{ name, nest, plan string }{
		{"product", "EACH(i, 0, N) EACH(j, 0, N) EACH(k, 0, N) AT(c, i, j) += times(AT(a, i, k), AT(b, k, j));", "vectorized, jammed"},
		{"triangle", "EACH(i, 0, N) EACH(j, 0, i + 1) EACH(k, 0, N) AT(c, i, j) += times(AT(a, i, k), AT(a, j, k));", "vectorized, jammed"},
		{"columns", "EACH(j, 0, N) EACH(i, 1, N) AT(c, i, j) = AT(c, i - 1, j) + times(AT(a, i, j), AT(b, i, j));", "reordered"},
	} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		for variant := range variants {
			source := strings.Replace(program, "NEST", kernel.nest, 1)
			// A choice may hold the holes that are listed before it.
			for _, hole := range slices.Backward(rewrites()) {
				source = strings.ReplaceAll(source, hole[0], hole[1+min(variant, 1)*random.IntN(len(hole)-1)])
			}
			t.Run(fmt.Sprint(kernel.name, variant), func(t *testing.T) {
				t.Parallel()
				k := testkit.New(t)
				got := k.Compare(k.IR(k.File("kernel.c", source), testkit.Light), "-only=kernel", "-remarks")
				if runs := got.Runs["kernel"]; runs.Optimized == 0 || runs.Original > 0 || !strings.Contains(got.Log, kernel.plan) {
					t.Errorf("want a plan that is %s and a guard that passes, got %+v and\n%s\nfor\n%s", kernel.plan, runs, got.Log, source)
				}
			})
		}
	}
}
