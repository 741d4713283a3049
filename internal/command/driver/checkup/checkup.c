/* The program with which `polly-go doctor` tries a set-up. It prints a hash of a matrix product. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 300 };
static double a[N * N], b[N * N], c[N * N];

__attribute__((noinline)) void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

int main(void) {
  for (int i = 0; i < N * N; i++) {
    a[i] = i % 13 / 7.0;
    b[i] = i % 17 / 9.0;
  }
  multiply(N, a, b, c);
  uint64_t hash = 0;
  for (int i = 0; i < N * N; i++) {
    uint64_t bits;
    memcpy(&bits, &c[i], sizeof bits);
    hash = (hash ^ bits ^ hash >> 32) * 1099511628211u;
  }
  printf("%016llx\n", (unsigned long long)hash);
  return 0;
}
