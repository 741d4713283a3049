// The ten bytes of a long double leave six of its slot alone.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void tag(int n, const double *restrict a, int *restrict out) {
  unsigned char *slots = malloc(16 * n * n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      slots[16 * (i * n + j) + 12] = i + j;
      *(long double *)&slots[16 * (i * n + j)] = a[i * n + j];
    }
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) out[i * n + j] = *(long double *)&slots[16 * (i * n + j)] + slots[16 * (i * n + j) + 12];
  free(slots);
}

int main(int argc, char **argv) {
  static double a[300 * 300] = {5};
  static int out[300 * 300];
  long sum = 0;
  tag(299 + argc, a, out);
  for (int i = 0; i < 300 * 300; i++) sum += out[i];
  printf("%ld\n", sum);
}
