// After longjmp the nest runs again, and sees what it stored the time before.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#define N 300
static double source[N * N], result[N * N];
static jmp_buf restart;
static int attempts;

__attribute__((noinline)) void check(void) {
  if (++attempts < 3) longjmp(restart, 1);
}

__attribute__((noinline)) void solve(int n, const double *restrict a, double *restrict c) {
  double *t = calloc(n * n, sizeof *t);
  setjmp(restart);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) t[i * n + j] = 0.5 * t[i * n + j] + a[i * n + j];
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) c[i * n + j] += t[i * n + j];
  check();
  free(t);
}

int main(int argc, char **argv) {
  source[0] = 1;
  solve(N + 1 - argc, source, result);
  printf("%g\n", result[0]);
}
