// y = A^T (A x).
#include "harness.h"

KERNEL void kernel(int m, int n, double A[m][n], double x[n], double y[n], double Ax[m]) {
  for (int j = 0; j < n; j++) y[j] = 0;
  for (int i = 0; i < m; i++) {
    Ax[i] = 0;
    for (int j = 0; j < n; j++) Ax[i] += A[i][j] * x[j];
    for (int j = 0; j < n; j++) y[j] += A[i][j] * Ax[i];
  }
}

void run(void) {
  int m = size(1901), n = size(2103);
  void *A = doubles(m * n), *x = doubles(n), *y = doubles(n), *Ax = doubles(m);
  TIME(kernel(m, n, A, x, y, Ax));
}
