// Only new code allocates. Here that takes a thousand times what the original loops do, and is counted.
#include <stdio.h>
#include <unistd.h>

void *__real_malloc(size_t);
static volatile int allocations;
void *__wrap_malloc(size_t size) {
  allocations++;
  usleep(3000);
  return __real_malloc(size);
}

__attribute__((noinline)) void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

enum { N = 24, CALLS = 500 };
static double a[N * N], b[N * N], c[N * N];

int main(void) {
  volatile int n = N;
  for (int i = 0; i < N * N; i++) a[i] = b[i] = i % 11 / 7.;
  for (int call = 0; call < CALLS; call++) product(n, c, a, b);
  fprintf(stderr, "%d\n", allocations);
  printf("%a\n", c[100]);
}
