// A convolution layer that tests each tap for the padding.
#include "harness.h"

KERNEL void convolve(int outs, int ins, int h, int w, int k, const float *in, const float *weight, const float *bias, float *out) {
  int pad = k / 2;
  for (int o = 0; o < outs; o++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        float sum = bias[o];
        for (int c = 0; c < ins; c++)
          for (int ky = 0; ky < k; ky++)
            for (int kx = 0; kx < k; kx++) {
              int iy = y + ky - pad, ix = x + kx - pad;
              if (iy < 0 || iy >= h || ix < 0 || ix >= w) continue;
              sum += in[(c * h + iy) * w + ix] * weight[((o * ins + c) * k + ky) * k + kx];
            }
        out[(o * h + y) * w + x] = sum > 0 ? sum : 0;
      }
}

int main(void) {
  int outs = opaque(48), ins = opaque(32), n = opaque(96), k = opaque(3);
  float *in = floats(ins * n * n), *weight = floats(outs * ins * k * k), *bias = floats(outs), *out = floats(outs * n * n);
  TIMED(convolve(outs, ins, n, n, k, in, weight, bias, out));
  print_hash(out, outs * n * n * sizeof *out);
}
