// Transposes a matrix into another.
#include "harness.h"

KERNEL void kernel(int m, int n, const double *a, double *t) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) t[j * m + i] = a[i * n + j];
}

void run(void) {
  int m = size(2503), n = size(2301);
  void *a = doubles(m * n), *t = doubles(m * n);
  TIME(kernel(m, n, a, t));
}
