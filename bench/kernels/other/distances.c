// Squared Euclidean distances between two sets of points.
#include "harness.h"

KERNEL void kernel(int m, int n, int dims, const float *p, const float *q, float *distance) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int d = 0; d < dims; d++) {
        float step = p[i * dims + d] - q[j * dims + d];
        sum += step * step;
      }
      distance[i * n + j] = sum;
    }
}

void run(void) {
  int m = size(1501), n = size(1403), dims = size(131);
  void *p = floats(m * dims), *q = floats(n * dims), *distance = floats(m * n);
  TIME(kernel(m, n, dims, p, q, distance));
}
