// A neural network's convolution layer with 3 by 3 filters, channels first.
#include "harness.h"

KERNEL void kernel(int outputs, int inputs, int h, int w, float out[outputs][h][w], float in[inputs][h + 2][w + 2],
                   float filter[outputs][inputs][3][3]) {
  for (int o = 0; o < outputs; o++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        float sum = 0;
        for (int c = 0; c < inputs; c++)
          for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++) sum += in[c][y + dy][x + dx] * filter[o][c][dy][dx];
        out[o][y][x] = sum;
      }
}

void run(void) {
  int w = size(109), h = size(101), outputs = size(61), inputs = size(51);
  void *out = floats(outputs * h * w), *in = floats(inputs * (h + 2) * (w + 2));
  void *filter = floats(outputs * inputs * 9);
  TIME(kernel(outputs, inputs, h, w, out, in, filter));
}
