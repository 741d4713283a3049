// The triad of the STREAM benchmark. It is bound by memory: there is nothing to gain.
#include "harness.h"

KERNEL void kernel(int n, double factor, double *a, const double *b, const double *c) {
  for (int i = 0; i < n; i++) a[i] = b[i] + factor * c[i];
}

void run(void) {
  int n = size(3000017);
  void *a = doubles(n), *b = doubles(n), *c = doubles(n);
  TIME(kernel(n, 1.5, a, b, c));
}
