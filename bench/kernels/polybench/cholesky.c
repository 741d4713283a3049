// Cholesky factorization A = L L^T in place, row by row.
#include <math.h>

#include "harness.h"

KERNEL void kernel(int n, double A[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) A[i][j] -= A[i][k] * A[j][k];
      A[i][j] /= A[j][j];
    }
    for (int k = 0; k < i; k++) A[i][i] -= A[i][k] * A[i][k];
    A[i][i] = sqrt(A[i][i]);
  }
}

void run(void) {
  int n = size(1301);
  void *A = dominant_matrix(n);
  TIME(kernel(n, A));
}
