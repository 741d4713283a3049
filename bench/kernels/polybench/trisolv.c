// Solves L x = b by forward substitution.
#include "harness.h"

KERNEL void kernel(int n, double L[n][n], double x[n], double b[n]) {
  for (int i = 0; i < n; i++) {
    x[i] = b[i];
    for (int j = 0; j < i; j++) x[i] -= L[i][j] * x[j];
    x[i] /= L[i][i];
  }
}

void run(void) {
  int n = size(2003);
  void *L = dominant_matrix(n), *x = doubles(n), *b = doubles(n);
  TIME(kernel(n, L, x, b));
}
