// A neural network's layer: floats times transposed weights, plus a bias, clamped at zero.
#include "harness.h"

KERNEL void kernel(size_t batch, size_t inputs, size_t outputs, const float *x, const float *weights,
                   const float *bias, float *y) {
  for (size_t b = 0; b < batch; b++)
    for (size_t o = 0; o < outputs; o++) {
      float sum = bias[o];
      for (size_t i = 0; i < inputs; i++) sum += (x[b * inputs + i] - 0.5f) * weights[o * inputs + i];
      y[b * outputs + o] = sum > 0 ? sum : 0;
    }
}

void run(void) {
  int batch = size(501), inputs = size(787), outputs = size(803);
  void *x = floats(batch * inputs), *weights = floats(outputs * inputs);
  void *bias = floats(outputs), *y = floats(batch * outputs);
  TIME(kernel(batch, inputs, outputs, x, weights, bias, y));
}
