// The product in the (min, +) semiring, with a conditional store.
#include "harness.h"

KERNEL void kernel(int n, float C[n][n], float A[n][n], float B[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) {
        float length = A[i][k] + B[k][j];
        if (length < C[i][j]) C[i][j] = length;
      }
}

void run(void) {
  int n = size(803);
  void *C = floats(n * n), *A = floats(n * n), *B = floats(n * n);
  TIME(kernel(n, C, A, B));
}
