// Convolves an image with a square filter whose size is known only at run time.
#include "harness.h"

KERNEL void kernel(int h, int w, int taps, const float *in, const float *filter, float *out) {
  for (int y = 0; y <= h - taps; y++)
    for (int x = 0; x <= w - taps; x++) {
      float sum = 0;
      for (int dy = 0; dy < taps; dy++)
        for (int dx = 0; dx < taps; dx++) sum += in[(y + dy) * w + x + dx] * filter[dy * taps + dx];
      out[y * w + x] = sum;
    }
}

void run(void) {
  int h = size(1803), w = size(2005), taps = 7;
  void *in = floats(h * w), *filter = floats(taps * taps), *out = floats(h * w);
  TIME(kernel(h, w, taps, in, filter, out));
}
