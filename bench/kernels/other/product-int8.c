// A quantized product: bytes with a zero point, summed in 32 bits.
#include "harness.h"

KERNEL void kernel(int m, int n, int p, int zero, const uint8_t *a, const int8_t *b, int32_t *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int32_t sum = 0;
      for (int k = 0; k < p; k++) sum += (a[i * p + k] - zero) * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void run(void) {
  int m = size(803), n = size(851), p = size(907);
  void *a = bytes(m * p), *b = bytes(p * n), *c = ints_below(m * n, 1);
  TIME(kernel(m, n, p, 119, a, b, c));
}
