// Each float is read before an int takes its place. Types rule out only the other order.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) void convert(long n, const float *from, int *to) {
  for (long j = 0; j < n; j++)
    for (long i = 1; i < n - 1; i++) to[i * n + j] = from[(i - 1) * n + j + 1] * 3;
}

int main(int argc, char **argv) {
  long n = 299 + argc, sum = 0;
  float *p = malloc((n * n + 1) * sizeof *p), *q = malloc(n * n * sizeof *q);
  for (long i = 0; i <= n * n; i++) p[i] = i % 101;
  convert(n, p, (int *)q);
  convert(n, p, (int *)p);
  for (long i = n; i < n * (n - 1); i++) sum += ((int *)p)[i] * (i % 7) + ((int *)q)[i];
  printf("%ld\n", sum);
}
