// With traps on, neither the spare lanes of a last vector nor those that a branch turns off may raise an exception.
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))
#define PRODUCT for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++)
enum { N = 67 };
typedef double Matrix[N][N];
static Matrix ones, holes, c;
static int kind[N][N];

KERNEL void quotients(int n, Matrix c, Matrix a, Matrix b) { PRODUCT c[i][j] += a[i][k] / b[k][j]; }
KERNEL void reciprocals(int n, Matrix c, Matrix a, Matrix b) { PRODUCT if (b[k][j] != 0) c[i][j] += a[i][k] + 1 / b[k][j]; }
KERNEL void roots(int n, Matrix c, Matrix a, Matrix b) { PRODUCT if (b[k][j] > 0) c[i][j] += a[i][k] * sqrt(b[k][j] - 0.5); }
KERNEL void rounded(int n, Matrix c, Matrix a, Matrix b) { PRODUCT if (kind[k][j]) c[i][j] += (int)(a[i][k] * b[k][j]) + (b[k][j] < 2); }

int main(int argc, char **argv) {
  int n = N + 1 - argc;
  for (int i = 0; i < N * N; i++) ones[i / N][i % N] = 1, holes[i / N][i % N] = kind[i / N][i % N] = i % 3;
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  quotients(n, c, ones, ones);
  reciprocals(n, c, ones, holes);
  roots(n, c, ones, holes);
  for (int i = 0; i < N * N; i += 3) holes[i / N][i % N] = i % 2 ? NAN : 1e300;
  rounded(n, c, ones, holes);
  printf("%a %a\n", c[0][0], c[N - 1][N - 1]);
}
