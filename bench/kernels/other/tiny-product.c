// A product of 3 by 3 matrices, called a million times. There is nothing to gain, and a guard to lose on.
#include "harness.h"

KERNEL void kernel(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void run(void) {
  int calls = size(1000003), n = 3;
  void *c = doubles(n * n), *a = doubles(n * n), *b = doubles(n * n);
  TIME(while (calls--) kernel(n, c, a, b));
}
