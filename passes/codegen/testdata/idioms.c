// Loops as people write them, each of which one detail once kept from new code.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
enum { N = 200 };

KERNEL void tiny_products(int count, int n, const double *a, const double *b, double *c) {
  for (int m = 0; m < count; m++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++) sum += a[(m * n + i) * n + k] * b[(m * n + k) * n + j];
        c[(m * n + i) * n + j] = sum;
      }
}

KERNEL double sweep_with_residual(int n, double u[n][n]) {
  double residual = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double change = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) - u[i][j];
      u[i][j] += change;
      residual += change * change;
    }
  return residual;
}

static void solve(int n, const double *lower, const double *diagonal, double *x, double *ratio) {
  ratio[0] = lower[0] / diagonal[0];
  for (int i = 1; i < n; i++) {
    double pivot = 1 / (diagonal[i] - lower[i] * ratio[i - 1]);
    ratio[i] = lower[i] * pivot, x[i] = (x[i] - lower[i] * x[i - 1]) * pivot;
  }
  for (int i = n - 2; i >= 0; i--) x[i] -= ratio[i] * x[i + 1];
}

KERNEL void both_directions(int n, double *u, const double *k, double *lower, double *diagonal, double *x, double *ratio) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) lower[j] = -k[i * n + j], diagonal[j] = 1 + 2 * k[i * n + j], x[j] = u[i * n + j];
    solve(n, lower, diagonal, x, ratio);
    for (int j = 0; j < n; j++) u[i * n + j] = x[j];
  }
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) lower[i] = -k[i * n + j], diagonal[i] = 1 + 2 * k[i * n + j], x[i] = u[i * n + j];
    solve(n, lower, diagonal, x, ratio);
    for (int i = 0; i < n; i++) u[i * n + j] = x[i];
  }
}

KERNEL void swapped_torus(int n, int steps, double *u, double *next) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        next[i * n + j] = 0.3 * (u[(i + 1) % n * n + j] + u[i * n + (j ? j - 1 : n - 1)] + u[i * n + (j == n - 1 ? 0 : j + 1)]);
    double *old = u;
    u = next, next = old;
  }
}

KERNEL void weights_by_difference(int n, int taps, const unsigned char *in, const double *weight, double *out) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = 0; k < taps; k++) sum += weight[abs(in[i + k] - in[i])] * in[i + k];
    out[i] = sum;
  }
}

KERNEL void donor_rows(int n, const double *flux, const double *u, double *out) {
  for (long i = 1; i < n - 1; i++)
    for (long j = 0; j < n; j++) {
      long donor = flux[i * n + j] > 0.5 ? i - 1 : MIN(i + 1, n - 2);
      out[i * n + j] = flux[i * n + j] / (1 + u[donor * n + j]) / (2 + u[i * n + j]);
    }
}

KERNEL void blocks_of_two(int n, const double *u, double *out) {
  for (int j = 0; j < n; j += 2)
    for (int i = 0; i < n; i++) out[i * n + j] = u[i * n + j] + u[i * n + j + 1], out[i * n + j + 1] = u[i * n + j] - u[i * n + j + 1];
}

KERNEL void rising_degrees(int n, int degree, const double *x, double *p, double *out) {
  for (int i = 0; i < n; i++) {
    p[0] = 1, p[1] = x[i];
    for (int l = 2; l <= degree; l++) p[l] = ((2 * l - 1) * x[i] * p[l - 1] - (l - 1) * p[l - 2]) / l;
    double sum = 0;
    for (int l = 0; l <= degree; l++) sum += p[l] / 2;
    out[i] = sum;
  }
}

KERNEL void chosen_neighbours(int nx, int ny, int nz, const float *u, float *out) {
  for (int z = 0; z < nz; z++)
    for (int y = 0; y < ny; y++)
      for (int x = 0; x < nx; x++) {
        int c = x + y * nx + z * nx * ny;
        int west = x == 0 ? c : c - 1, east = x == nx - 1 ? c : c + 1;
        int north = y == 0 ? c : c - nx, south = y == ny - 1 ? c : c + nx;
        int below = z == 0 ? c : c - nx * ny, above = z == nz - 1 ? c : c + nx * ny;
        out[c] = 0.4f * u[c] + 0.1f * (u[west] + u[east] + u[north] + u[south] + u[below] + u[above]);
      }
}

KERNEL void tested_edges(int n, const double *u, double *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 4 * u[i * n + j];
      if (j > 0) sum -= u[i * n + j - 1];
      if (j < n - 1) sum -= u[i * n + j + 1];
      if (i > 0) sum -= u[(i - 1) * n + j];
      out[i * n + j] = sum;
    }
}

KERNEL void fixed_rim(int n, const double *u, double *out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i == 0 || j == 0 || i == n - 1 || j == n - 1)
        out[i * n + j] = u[i * n + j];
      else
        out[i * n + j] = 0.25 * (u[i * n + j - 1] + u[i * n + j + 1] + u[(i - 1) * n + j] + u[(i + 1) * n + j]);
}

static float single[2][N * N];
static double u[N * N], v[N * N], w[N * N], lines[4][N];

static void show(const void *data, int bytes) {
  unsigned hash = 0;
  for (int i = 0; i < bytes; i++) hash = hash * 31 + ((const unsigned char *)data)[i];
  printf("%x\n", hash);
}

int main(void) {
  volatile int n = N - 1, orders[] = {2, 3, 5, 8, 9, 40};
  for (int i = 0; i < N * N; i++) u[i] = i * 37 % 101 / 101., v[i] = i * 11 % 103 / 103.;
  for (int i = 0; i < 6; i++) tiny_products(20, orders[i], u, v, w), show(w, sizeof w);
  printf("%a\n", sweep_with_residual(n, (void *)u));
  both_directions(n, u, v, lines[0], lines[1], lines[2], lines[3]), show(lines, sizeof lines);
  swapped_torus(n, orders[2], u, w), show(w, sizeof w);
  weights_by_difference(n * n, orders[5], (void *)v, u, w), show(w, sizeof w);
  donor_rows(n, v, u, w), show(w, sizeof w), show(u, sizeof u);
  rising_degrees(n, orders[5], v, lines[0], w), show(w, sizeof w), show(lines, sizeof lines);
  for (int i = 0; i < N * N; i++) single[0][i] = v[i];
  chosen_neighbours(n, orders[4], n / orders[4], single[0], single[1]), show(single, sizeof single);
  tested_edges(n, v, w), show(w, sizeof w);
  fixed_rim(n, v, w), show(w, sizeof w);
  // With an odd length the last block reaches into the next row, and the original must run.
  blocks_of_two(n, u, w), show(w, sizeof w);
  blocks_of_two(n + 1, u, w), show(w, sizeof w);
}
