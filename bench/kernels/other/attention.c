// Attention without the softmax: each query's scores go through one scratch row.
#include "harness.h"

KERNEL void kernel(int n, int dims, float Q[n][dims], float K[n][dims], float V[n][dims], float out[n][dims],
                   float score[n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float dot = 0;
      for (int d = 0; d < dims; d++) dot += Q[i][d] * K[j][d];
      score[j] = dot * dot;
    }
    for (int d = 0; d < dims; d++) {
      float sum = 0;
      for (int j = 0; j < n; j++) sum += score[j] * V[j][d];
      out[i][d] = sum;
    }
  }
}

void run(void) {
  int n = size(1003), dims = size(155);
  void *Q = floats(n * dims), *K = floats(n * dims), *V = floats(n * dims);
  void *out = floats(n * dims), *score = floats(n);
  TIME(kernel(n, dims, Q, K, V, out, score));
}
