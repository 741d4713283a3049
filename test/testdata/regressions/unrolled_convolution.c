/* A 5 by 5 convolution, fully unrolled: 25 statements that all depend on each other stall a scheduler. */
#include "../cases/check.h"

static float in[44][44], out[40][40], filter[5][5];

#define TAP(dy, dx) o[y][x] += i[y + dy][x + dx] * f[dy][dx];
#define ROW(dy) TAP(dy, 0) TAP(dy, 1) TAP(dy, 2) TAP(dy, 3) TAP(dy, 4)

__attribute__((noinline)) void kernel(int h, int w, float o[][40], float i[][44], float f[][5]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      ROW(0) ROW(1) ROW(2) ROW(3) ROW(4)
    }
}

int main(void) {
  fill_f32(ALL(in)), fill_f32(ALL(filter));
  kernel(37, 39, out, in, filter);
  hash_f32(ALL(out));
  report("image");
}
