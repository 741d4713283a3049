// Square product of doubles, C += A B, in the loop order that clang vectorizes.
#include "harness.h"

#ifdef OPENBLAS
#include <cblas.h>

KERNEL void kernel(int n, double C[n][n], double A[n][n], double B[n][n]) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, *A, n, *B, n, 1, *C, n);
}
#else
KERNEL void kernel(int n, double C[n][n], double A[n][n], double B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) C[i][j] += A[i][k] * B[k][j];
}
#endif

void run(void) {
  int n = size(1150);
  void *C = doubles(n * n), *A = doubles(n * n), *B = doubles(n * n);
  TIME(kernel(n, C, A, B));
}
