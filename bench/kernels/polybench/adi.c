// The heat equation by alternating directions: a tridiagonal solve per column, then per row.
#include "harness.h"

KERNEL void kernel(int steps, int n, double u[n][n], double v[n][n], double p[n][n], double q[n][n]) {
  double dx = 1.0 / n, dt = 1.0 / steps;
  double rx = 2 * dt / (dx * dx), ry = dt / (dx * dx);
  double xSide = -rx / 2, xCentre = 1 + rx, ySide = -ry / 2, yCentre = 1 + ry;

  for (int t = 1; t <= steps; t++) {
    for (int i = 1; i < n - 1; i++) {
      v[0][i] = 1;
      p[i][0] = 0;
      q[i][0] = v[0][i];
      for (int j = 1; j < n - 1; j++) {
        p[i][j] = -xSide / (xSide * p[i][j - 1] + xCentre);
        q[i][j] = (-ySide * u[j][i - 1] + (1 + 2 * ySide) * u[j][i] - ySide * u[j][i + 1] - xSide * q[i][j - 1]) /
                  (xSide * p[i][j - 1] + xCentre);
      }
      v[n - 1][i] = 1;
      for (int j = n - 2; j >= 1; j--) v[j][i] = p[i][j] * v[j + 1][i] + q[i][j];
    }
    for (int i = 1; i < n - 1; i++) {
      u[i][0] = 1;
      p[i][0] = 0;
      q[i][0] = u[i][0];
      for (int j = 1; j < n - 1; j++) {
        p[i][j] = -ySide / (ySide * p[i][j - 1] + yCentre);
        q[i][j] = (-xSide * v[i - 1][j] + (1 + 2 * xSide) * v[i][j] - xSide * v[i + 1][j] - ySide * q[i][j - 1]) /
                  (ySide * p[i][j - 1] + yCentre);
      }
      u[i][n - 1] = 1;
      for (int j = n - 2; j >= 1; j--) u[i][j] = p[i][j] * u[i][j + 1] + q[i][j];
    }
  }
}

void run(void) {
  int n = size(1003), steps = size(25);
  void *u = doubles(n * n), *v = doubles(n * n), *p = doubles(n * n), *q = doubles(n * n);
  TIME(kernel(steps, n, u, v, p, q));
}
