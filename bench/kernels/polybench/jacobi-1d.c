// Three-point Jacobi relaxation between two vectors.
#include "harness.h"

KERNEL void kernel(int steps, int n, double A[n], double B[n]) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) B[i] = 0.33333 * (A[i - 1] + A[i] + A[i + 1]);
    for (int i = 1; i < n - 1; i++) A[i] = 0.33333 * (B[i - 1] + B[i] + B[i + 1]);
  }
}

void run(void) {
  int n = size(2003), steps = size(501);
  void *A = doubles(n), *B = doubles(n);
  TIME(kernel(steps, n, A, B));
}
