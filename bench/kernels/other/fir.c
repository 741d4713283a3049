// A finite impulse response filter over a long signal.
#include "harness.h"

KERNEL void kernel(int n, int taps, const double *x, const double *h, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0;
    for (int k = 0; k < taps; k++) y[i] += h[k] * x[i + taps - 1 - k];
  }
}

void run(void) {
  int taps = size(255), n = size(500003);
  void *x = doubles(n + taps - 1), *h = doubles(taps), *y = doubles(n);
  TIME(kernel(n, taps, x, h, y));
}
