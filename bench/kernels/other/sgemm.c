// Square product of floats, C += A B.
#include "harness.h"

#ifdef OPENBLAS
#include <cblas.h>

KERNEL void kernel(int n, float C[n][n], float A[n][n], float B[n][n]) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, *A, n, *B, n, 1, *C, n);
}
#else
KERNEL void kernel(int n, float C[n][n], float A[n][n], float B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];
}
#endif

void run(void) {
  int n = size(950);
  void *C = floats(n * n), *A = floats(n * n), *B = floats(n * n);
  TIME(kernel(n, C, A, B));
}
