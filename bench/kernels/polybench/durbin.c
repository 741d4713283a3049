// Durbin's recursion for the Yule-Walker equations of a Toeplitz matrix.
#include "harness.h"

KERNEL void kernel(int n, double r[n], double y[n]) {
  double next[n];
  double reflection = -r[0], error = 1;
  y[0] = -r[0];
  for (int k = 1; k < n; k++) {
    error *= 1 - reflection * reflection;
    double sum = 0;
    for (int i = 0; i < k; i++) sum += r[k - i - 1] * y[i];
    reflection = -(r[k] + sum) / error;
    for (int i = 0; i < k; i++) next[i] = y[i] + reflection * y[k - i - 1];
    for (int i = 0; i < k; i++) y[i] = next[i];
    y[k] = reflection;
  }
}

void run(void) {
  int n = size(2003);
  void *r = doubles_below(n, 0.5 / n), *y = doubles(n);
  TIME(kernel(n, r, y));
}
