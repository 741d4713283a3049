// Symmetric rank-k update of the lower triangle: C = alpha A A^T + beta C.
#include "harness.h"

KERNEL void kernel(int n, int m, double alpha, double beta, double C[n][n], double A[n][m]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) C[i][j] *= beta;
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++) C[i][j] += alpha * A[i][k] * A[j][k];
  }
}

void run(void) {
  int n = size(1003), m = size(835);
  void *C = doubles(n * n), *A = doubles(n * m);
  TIME(kernel(n, m, 1.5, 1.2, C, A));
}
