// u += A x, v += A^T y.
#include "harness.h"

KERNEL void kernel(int n, double u[n], double v[n], double x[n], double y[n], double A[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) u[i] += A[i][j] * x[j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) v[i] += A[j][i] * y[j];
}

void run(void) {
  int n = size(2003);
  void *u = doubles(n), *v = doubles(n), *x = doubles(n), *y = doubles(n), *A = doubles(n * n);
  TIME(kernel(n, u, v, x, y, A));
}
