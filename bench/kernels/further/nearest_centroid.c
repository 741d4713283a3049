// The assignment step of k-means, with the sums for the next centroids.
#include "harness.h"
#include <math.h>

KERNEL void assign(int n, int k, int dims, const float *x, const float *centre, int *label, float *sum, int *count) {
  for (int i = 0; i < n; i++) {
    float best = INFINITY;
    int which = 0;
    for (int c = 0; c < k; c++) {
      float d = 0;
      for (int j = 0; j < dims; j++) {
        float e = x[i * dims + j] - centre[c * dims + j];
        d += e * e;
      }
      if (d < best) best = d, which = c;
    }
    label[i] = which;
    count[which]++;
    for (int j = 0; j < dims; j++) sum[which * dims + j] += x[i * dims + j];
  }
}

int main(void) {
  int n = opaque(20000), k = opaque(64), dims = opaque(32), *label = ints(n), *count = ints(k);
  float *x = floats(n * dims), *centre = floats(k * dims), *sum = floats(k * dims);
  TIMED(for (int r = 0; r < 6; r++) assign(n, k, dims, x, centre, label, sum, count));
  print_hash(label, n * sizeof *label);
  print_hash(sum, k * dims * sizeof *sum);
}
