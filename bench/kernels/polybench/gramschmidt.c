// QR factorization by modified Gram-Schmidt.
#include <math.h>

#include "harness.h"

KERNEL void kernel(int m, int n, double A[m][n], double R[n][n], double Q[m][n]) {
  for (int k = 0; k < n; k++) {
    double norm = 0;
    for (int i = 0; i < m; i++) norm += A[i][k] * A[i][k];
    R[k][k] = sqrt(norm);
    for (int i = 0; i < m; i++) Q[i][k] = A[i][k] / R[k][k];
    for (int j = k + 1; j < n; j++) {
      R[k][j] = 0;
      for (int i = 0; i < m; i++) R[k][j] += Q[i][k] * A[i][j];
      for (int i = 0; i < m; i++) A[i][j] -= Q[i][k] * R[k][j];
    }
  }
}

void run(void) {
  int m = size(751), n = size(683);
  void *A = doubles(m * n), *R = doubles(n * n), *Q = doubles(m * n);
  TIME(kernel(m, n, A, R, Q));
}
