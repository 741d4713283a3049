// C = A B on flat arrays with leading dimensions, summed in a scalar.
#include "harness.h"

KERNEL void kernel(int m, int n, int p, const double *a, int lda, const double *b, int ldb, double *c, int ldc) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * lda + k] * b[k * ldb + j];
      c[i * ldc + j] = sum;
    }
}

void run(void) {
  int m = size(701), n = size(653), p = size(755);
  int lda = p + 3, ldb = n + 5, ldc = n + 1;
  void *a = doubles(m * lda), *b = doubles(p * ldb), *c = doubles(m * ldc);
  TIME(kernel(m, n, p, a, lda, b, ldb, c, ldc));
}
