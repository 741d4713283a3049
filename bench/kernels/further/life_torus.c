// The game of life on a torus, with the neighbours in two loops.
#include "harness.h"

static int neighbours(const unsigned char *grid, int w, int h, int x, int y) {
  int count = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx || dy) count += grid[(y + dy + h) % h * w + (x + dx + w) % w];
  return count;
}

KERNEL void generation(const unsigned char *now, unsigned char *next, int w, int h) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int n = neighbours(now, w, h, x, y);
      next[y * w + x] = n == 3 || (n == 2 && now[y * w + x]);
    }
}

int main(void) {
  int w = opaque(700), h = opaque(500);
  unsigned char *a = bytes(w * h), *b = bytes(w * h);
  for (int i = 0; i < w * h; i++) a[i] &= 1;
  TIMED(for (int t = 0; t < 40; t++) { generation(a, b, w, h); generation(b, a, w, h); });
  print_hash(a, w * h);
}
