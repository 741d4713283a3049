// Attention for one head: scores, a softmax with expf, and the weighted values.
#include "harness.h"
#include <math.h>

KERNEL void attend(int n, int d, const float *q, const float *k, const float *v, float *score, float *out) {
  for (int i = 0; i < n; i++) {
    float top = -INFINITY, total = 0;
    for (int j = 0; j <= i; j++) {
      float s = 0;
      for (int c = 0; c < d; c++) s += q[i * d + c] * k[j * d + c];
      score[j] = s / sqrtf(d);
      if (score[j] > top) top = score[j];
    }
    for (int j = 0; j <= i; j++) total += score[j] = expf(score[j] - top);
    for (int c = 0; c < d; c++) {
      float s = 0;
      for (int j = 0; j <= i; j++) s += score[j] * v[j * d + c];
      out[i * d + c] = s / total;
    }
  }
}

int main(void) {
  int n = opaque(1024), d = opaque(64);
  float *q = floats(n * d), *k = floats(n * d), *v = floats(n * d), *score = floats(n), *out = floats(n * d);
  TIMED(for (int r = 0; r < 4; r++) attend(n, d, q, k, v, score, out));
  print_hash(out, n * d * sizeof *out);
}
