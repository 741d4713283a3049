// A buffer that one time step allocates and the next one reads is no temporary.
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void march(int steps, int n, const double *restrict src, double *restrict out) {
  double *prev = calloc((size_t)n * n, sizeof(double));
  for (int t = 0; t < steps; t++) {
    double *cur = malloc((size_t)n * n * sizeof(double));
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        cur[i * n + j] = 0.5 * prev[i * n + j] + src[i * n + j];
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        out[i * n + j] += cur[i * n + j];
    free(prev);
    prev = cur;
  }
  free(prev);
}
int main(void) {
  int n = 300;
  double *s = malloc(n * n * 8), *o = calloc(n * n, 8), sum = 0;
  for (int i = 0; i < n * n; i++) s[i] = 1;
  march(4, n, s, o);
  for (int i = 0; i < n * n; i++) sum += o[i];
  printf("%.1f\n", sum);
  free(s), free(o);
}
