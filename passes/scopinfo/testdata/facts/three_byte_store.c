// A store of an i24 writes three bytes, though an array of them has four for each.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) void shade(int n, const unsigned *restrict rgb, unsigned char *restrict out) {
  unsigned char *rgba = malloc(4 * n * n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      unsigned colour = rgb[i * n + j];
      rgba[4 * (i * n + j) + 3] = 2;
      memcpy(&rgba[4 * (i * n + j)], &colour, 3);
    }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      out[i * n + j] = rgba[4 * (i * n + j)] * rgba[4 * (i * n + j) + 3];
  free(rgba);
}

int main(void) {
  int n = 300;
  unsigned *rgb = malloc(n * n * sizeof *rgb);
  unsigned char *out = malloc(n * n);
  for (int i = 0; i < n * n; i++) rgb[i] = 0x030201;
  shade(n, rgb, out);
  long sum = 0;
  for (int i = 0; i < n * n; i++) sum += out[i];
  printf("%ld\n", sum);
  free(rgb), free(out);
}
