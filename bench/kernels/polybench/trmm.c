// B = alpha A^T B in place, where A is unit lower triangular.
#include "harness.h"

KERNEL void kernel(int m, int n, double alpha, double A[m][m], double B[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < m; k++) B[i][j] += A[k][i] * B[k][j];
      B[i][j] *= alpha;
    }
}

void run(void) {
  int m = size(803), n = size(965);
  void *A = doubles(m * m), *B = doubles(m * n);
  TIME(kernel(m, n, 1.5, A, B));
}
