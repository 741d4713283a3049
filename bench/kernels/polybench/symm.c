// C = alpha A B + beta C, where A is symmetric and only its lower triangle is read.
#include "harness.h"

KERNEL void kernel(int m, int n, double alpha, double beta, double C[m][n], double A[m][m], double B[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double below = 0;
      for (int k = 0; k < i; k++) {
        C[k][j] += alpha * B[i][j] * A[i][k];
        below += B[k][j] * A[i][k];
      }
      C[i][j] = beta * C[i][j] + alpha * B[i][j] * A[i][i] + alpha * below;
    }
}

void run(void) {
  int m = size(701), n = size(843);
  void *C = doubles(m * n), *A = doubles(m * m), *B = doubles(m * n);
  TIME(kernel(m, n, 1.5, 1.2, C, A, B));
}
