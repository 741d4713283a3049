// Stages with a scratch array of 1 MB each, which share their stack space.
#include <stdio.h>
#define N 200
static double a[N][N], c[N][N];
#define STAGE                                                           \
  for (int t = 0; t < steps; t++) {                                     \
    double tmp[N][640];                                                 \
    for (int j = 0; j < n; j++)                                         \
      for (int i = 0; i < n; i++) tmp[i][j] = a[i][j] + 0.5 * c[i][j];  \
    for (int j = 0; j < n; j++)                                         \
      for (int i = 0; i < n; i++) c[i][j] = tmp[i][j] * 0.25;           \
  }                                                                     \
  BETWEEN;
__attribute__((noinline)) void kernel(int steps, int n) { STAGES }
int main(int argc, char **argv) {
  a[1][1] = 1;
  kernel(argc + 1, N + 1 - argc);
  printf("%g\n", c[1][1]);
}
