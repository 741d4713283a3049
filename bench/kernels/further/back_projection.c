// Back projection of a sinogram, with linear interpolation under a test of the range.
#include "harness.h"

KERNEL void project(int n, int angles, int bins, const float *cosine, const float *sine, const float *sinogram, float *image) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int a = 0; a < angles; a++) {
        float t = (x - n / 2) * cosine[a] + (y - n / 2) * sine[a] + bins / 2;
        int i = (int)t;
        if (i >= 0 && i < bins - 1) sum += sinogram[a * bins + i] + (t - i) * (sinogram[a * bins + i + 1] - sinogram[a * bins + i]);
      }
      image[y * n + x] = sum;
    }
}

int main(void) {
  int n = opaque(512), angles = opaque(360), bins = opaque(600);
  float *cosine = floats(angles), *sine = floats(angles), *sinogram = floats(angles * bins), *image = floats(n * n);
  TIMED(project(n, angles, bins, cosine, sine, sinogram, image));
  print_hash(image, n * n * sizeof *image);
}
