// Loop nests for the tests of plugins, and a main that prints a hash of their results.
#include <stdio.h>
#include <string.h>

#define N 37
#define KERNEL __attribute__((noinline)) void

KERNEL product(long n, double c[restrict][N], double a[restrict][N], double b[restrict][N]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// Each cell needs the one above and to the right, so the loops can be neither swapped nor tiled.
KERNEL skewed(long n, double a[restrict][N]) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < n - 1; j++)
      a[i][j] += a[i - 1][j + 1] * 0.5;
}

KERNEL two_loops(long n, double *restrict x, double *restrict y) {
  for (long i = 0; i < N; i++)
    x[i] = x[i] * 3;
  for (long i = 0; i < N - 1; i++)
    y[i] = x[i + 1] + 1;
}

KERNEL row_sums(long n, double *restrict sums, double a[restrict][N]) {
  for (long i = 0; i < n; i++) {
    double sum = 0;
    for (long j = 0; j <= i; j++)
      sum += a[i][j];
    sums[i] = sum;
  }
}

double m[3][N][N];

int main(void) {
  double *cells = &m[0][0][0];
  for (int i = 0; i < 3 * N * N; i++)
    cells[i] = (i * 7 % 13) / 9.0;
  volatile long n = N;
  product(n, m[0], m[1], m[2]);
  skewed(n, m[1]);
  two_loops(n, m[2][0], m[2][1]);
  row_sums(n, m[2][2], m[0]);
  unsigned long long hash = 0, bits;
  for (int i = 0; i < 3 * N * N; i++) {
    memcpy(&bits, cells + i, sizeof bits);
    hash = hash * 1099511628211 + bits;
  }
  printf("%llx\n", hash);
}
