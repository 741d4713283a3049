// LU factorization in place without pivoting, row by row.
#include "harness.h"

KERNEL void kernel(int n, double A[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) A[i][j] -= A[i][k] * A[k][j];
      A[i][j] /= A[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) A[i][j] -= A[i][k] * A[k][j];
  }
}

void run(void) {
  int n = size(1103);
  void *A = dominant_matrix(n);
  TIME(kernel(n, A));
}
