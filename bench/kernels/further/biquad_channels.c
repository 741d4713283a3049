// A recursive filter on each channel of interleaved audio, with its state in a struct.
#include "harness.h"

typedef struct { float b0, b1, b2, a1, a2, z1, z2; } Biquad;

static inline float tick(Biquad *f, float x) {
  float y = f->b0 * x + f->z1;
  f->z1 = f->b1 * x - f->a1 * y + f->z2;
  f->z2 = f->b2 * x - f->a2 * y;
  return y;
}

KERNEL void process(Biquad *filters, int channels, int frames, const float *in, float *out) {
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < frames; i++) out[i * channels + c] = tick(&filters[c], in[i * channels + c]);
}

int main(void) {
  int channels = opaque(32), frames = opaque(512);
  Biquad *filters = (Biquad *)floats(7 * channels);
  float *in = floats(channels * frames), *out = floats(channels * frames);
  TIMED(for (int r = 0; r < 3000; r++) process(filters, channels, frames, in, out));
  print_hash(out, channels * frames * sizeof *out);
}
