// Deriche's recursive smoothing filter: a causal and an anticausal pass along rows, then columns.
#include <math.h>

#include "harness.h"

KERNEL void kernel(int w, int h, float alpha, float in[w][h], float out[w][h], float causal[w][h],
                   float anticausal[w][h]) {
  float e = expf(-alpha), gain = (1 - e) * (1 - e) / (1 + 2 * alpha * e - e * e);
  float a0 = gain, a1 = gain * e * (alpha - 1), a2 = gain * e * (alpha + 1), a3 = -gain * e * e;
  float b1 = 2 * e, b2 = -e * e;

  for (int i = 0; i < w; i++) {
    float x1 = 0, y1 = 0, y2 = 0;
    for (int j = 0; j < h; j++) {
      causal[i][j] = a0 * in[i][j] + a1 * x1 + b1 * y1 + b2 * y2;
      x1 = in[i][j], y2 = y1, y1 = causal[i][j];
    }
  }
  for (int i = 0; i < w; i++) {
    float x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int j = h - 1; j >= 0; j--) {
      anticausal[i][j] = a2 * x1 + a3 * x2 + b1 * y1 + b2 * y2;
      x2 = x1, x1 = in[i][j], y2 = y1, y1 = anticausal[i][j];
    }
  }
  for (int i = 0; i < w; i++)
    for (int j = 0; j < h; j++) out[i][j] = causal[i][j] + anticausal[i][j];

  for (int j = 0; j < h; j++) {
    float x1 = 0, y1 = 0, y2 = 0;
    for (int i = 0; i < w; i++) {
      causal[i][j] = a0 * out[i][j] + a1 * x1 + b1 * y1 + b2 * y2;
      x1 = out[i][j], y2 = y1, y1 = causal[i][j];
    }
  }
  for (int j = 0; j < h; j++) {
    float x1 = 0, x2 = 0, y1 = 0, y2 = 0;
    for (int i = w - 1; i >= 0; i--) {
      anticausal[i][j] = a2 * x1 + a3 * x2 + b1 * y1 + b2 * y2;
      x2 = x1, x1 = out[i][j], y2 = y1, y1 = anticausal[i][j];
    }
  }
  for (int i = 0; i < w; i++)
    for (int j = 0; j < h; j++) out[i][j] = causal[i][j] + anticausal[i][j];
}

void run(void) {
  int w = size(3001), h = size(1603);
  void *in = floats(w * h), *out = floats(w * h), *causal = floats(w * h), *anticausal = floats(w * h);
  TIME(kernel(w, h, 0.25f, in, out, causal, anticausal));
}
