// y = alpha A x + beta B x.
#include "harness.h"

KERNEL void kernel(int n, double alpha, double beta, double A[n][n], double B[n][n], double Ax[n], double x[n],
                   double y[n]) {
  for (int i = 0; i < n; i++) {
    Ax[i] = 0;
    y[i] = 0;
    for (int j = 0; j < n; j++) {
      Ax[i] += A[i][j] * x[j];
      y[i] += B[i][j] * x[j];
    }
    y[i] = alpha * Ax[i] + beta * y[i];
  }
}

void run(void) {
  int n = size(1301);
  void *A = doubles(n * n), *B = doubles(n * n), *Ax = doubles(n), *x = doubles(n), *y = doubles(n);
  TIME(kernel(n, 1.5, 1.2, A, B, Ax, x, y));
}
