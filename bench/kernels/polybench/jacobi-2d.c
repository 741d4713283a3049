// Five-point Jacobi relaxation between two grids.
#include "harness.h"

KERNEL void kernel(int steps, int n, double A[n][n], double B[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) B[i][j] = 0.2 * (A[i][j] + A[i][j - 1] + A[i][j + 1] + A[i + 1][j] + A[i - 1][j]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) A[i][j] = 0.2 * (B[i][j] + B[i][j - 1] + B[i][j + 1] + B[i + 1][j] + B[i - 1][j]);
  }
}

void run(void) {
  int n = size(1301), steps = size(151);
  void *A = doubles(n * n), *B = doubles(n * n);
  TIME(kernel(steps, n, A, B));
}
