// Nests that a greatest magnitude, a square or a tile of run-time size once kept in the source's order.
#include <math.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
enum { N = 300 };
static double u[N][N], v[N][N], w[N][N];

KERNEL double sweep_in_place(int n, double a[n][n]) {
  double most = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double change = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) - a[i][j];
      a[i][j] += change;
      most = fmax(most, fabs(change));
    }
  return most;
}

KERNEL double sweep_across_rows(int n, double a[n][n], double b[n][n], double step) {
  double most = -0.0;
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++) {
      b[i][j] = (a[i - 1][j] + a[i + 1][j]) / pow(step, 2);
      if (fabs(b[i][j]) > most) most = fabs(b[i][j]);
    }
  return most;
}

KERNEL void tiled_by_hand(int n, int tile, const double *a, const double *b, double *c) {
  for (int ii = 0; ii < n; ii += tile)
    for (int jj = 0; jj < n; jj += tile)
      for (int i = ii; i < MIN(ii + tile, n); i++)
        for (int j = jj; j < MIN(jj + tile, n); j++)
          for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void show(double (*a)[N]) {
  for (int i = 0; i < N; i += 7) printf("%a ", isnan(a[i][N - 1 - i]) ? 0.5 : a[i][N - 1 - i]);
}

int main(void) {
  volatile int n = N, tile = 64;
  for (int i = 0; i < N * N; i++) u[i / N][i % N] = i * 37 % 101 / 9.;
  printf("%a\n", sweep_in_place(n, u));
  tiled_by_hand(n, tile, *u, *u, *w);
  show(w);
  u[N / 2][N - 2] = NAN;
  printf("%a\n", sweep_across_rows(n, u, v, tile / 7.));
  show(v);
}
