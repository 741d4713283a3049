// A jump into the middle of a cycle runs the nests again on the same buffer, with no loop to show it.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) int again(int *left) { return --*left % 4 != 0; }

__attribute__((noinline)) void solve(int n, int rounds, int left, const double *restrict a, double *restrict c) {
  for (int r = 0; r < rounds; r++) {
    double *t = calloc(n * n, sizeof *t);
    if (r & 1) goto test;
  run:
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) t[i * n + j] = 0.5 * t[i * n + j] + a[i * n + j];
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) c[i * n + j] += t[i * n + j];
    again(&rounds), rounds++;
  test:
    if (again(&left)) goto run;
    free(t);
  }
}

int main(int argc, char **argv) {
  static double a[300 * 300] = {1}, c[300 * 300];
  solve(299 + argc, 2, 100, a, c);
  printf("%g\n", c[0]);
}
