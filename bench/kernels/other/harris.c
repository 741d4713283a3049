// Harris's corner response: Sobel gradients, their products, and sums over 3 by 3 windows.
#include "harness.h"

KERNEL void kernel(int h, int w, float in[h][w], float gx[h][w], float gy[h][w], float xx[h][w], float xy[h][w],
                   float yy[h][w], float out[h][w]) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      gx[y][x] = in[y - 1][x + 1] - in[y - 1][x - 1] + 2 * (in[y][x + 1] - in[y][x - 1]) + in[y + 1][x + 1] -
                 in[y + 1][x - 1];
      gy[y][x] = in[y + 1][x - 1] - in[y - 1][x - 1] + 2 * (in[y + 1][x] - in[y - 1][x]) + in[y + 1][x + 1] -
                 in[y - 1][x + 1];
    }
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      xx[y][x] = gx[y][x] * gx[y][x];
      xy[y][x] = gx[y][x] * gy[y][x];
      yy[y][x] = gy[y][x] * gy[y][x];
    }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++) {
      float a = 0, b = 0, c = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
          a += xx[y + dy][x + dx];
          b += xy[y + dy][x + dx];
          c += yy[y + dy][x + dx];
        }
      out[y][x] = a * c - b * b - 0.04f * (a + c) * (a + c);
    }
}

void run(void) {
  int h = size(1503), w = size(2005), pixels = h * w;
  void *in = floats(pixels), *gx = floats(pixels), *gy = floats(pixels);
  void *xx = floats(pixels), *xy = floats(pixels), *yy = floats(pixels), *out = floats(pixels);
  TIME(kernel(h, w, in, gx, gy, xx, xy, yy, out));
}
