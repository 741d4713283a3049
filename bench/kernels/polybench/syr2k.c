// Symmetric rank-2k update of the lower triangle: C = alpha (B A^T + A B^T) + beta C.
#include "harness.h"

KERNEL void kernel(int n, int m, double alpha, double beta, double C[n][n], double A[n][m], double B[n][m]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++) C[i][j] *= beta;
    for (int k = 0; k < m; k++)
      for (int j = 0; j <= i; j++) C[i][j] += A[j][k] * alpha * B[i][k] + B[j][k] * alpha * A[i][k];
  }
}

void run(void) {
  int n = size(843), m = size(701);
  void *C = doubles(n * n), *A = doubles(n * m), *B = doubles(n * m);
  TIME(kernel(n, m, 1.5, 1.2, C, A, B));
}
