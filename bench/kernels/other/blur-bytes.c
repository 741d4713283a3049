// A separable binomial blur of an image of bytes: along rows, then down each column.
#include "harness.h"

KERNEL void kernel(int h, int w, const uint8_t *in, uint16_t *rows, uint8_t *out) {
  for (int y = 0; y < h; y++)
    for (int x = 1; x < w - 1; x++) rows[y * w + x] = in[y * w + x - 1] + 2 * in[y * w + x] + in[y * w + x + 1];
  for (int x = 1; x < w - 1; x++)
    for (int y = 1; y < h - 1; y++)
      out[y * w + x] = (rows[(y - 1) * w + x] + 2 * rows[y * w + x] + rows[(y + 1) * w + x] + 8) >> 4;
}

void run(void) {
  int h = size(3001), w = size(4003);
  void *in = bytes(h * w), *rows = bytes(2 * h * w), *out = bytes(h * w);
  TIME(kernel(h, w, in, rows, out));
}
