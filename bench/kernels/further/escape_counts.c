// An escape-time fractal with a break.
#include "harness.h"

KERNEL void render(int w, int h, int limit, unsigned char *image) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double cr = 3.0 * x / w - 2, ci = 2.0 * y / h - 1, zr = 0, zi = 0;
      int n;
      for (n = 0; n < limit; n++) {
        if (zr * zr + zi * zi > 4) break;
        double t = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = t;
      }
      image[y * w + x] = n;
    }
}

int main(void) {
  int w = opaque(1200), h = opaque(800);
  unsigned char *image = bytes(w * h);
  TIMED(render(w, h, opaque(200), image));
  print_hash(image, w * h);
}
