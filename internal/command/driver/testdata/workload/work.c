// Three products: one hot, one whose arrays always overlap, and one that never runs.
#include <pthread.h>
#include <stdio.h>

#define PRODUCT(name)                                                             \
  __attribute__((noinline)) void name(int n, double *c, double *a, double *b) {   \
    for (int i = 0; i < n; i++)                                                   \
      for (int j = 0; j < n; j++)                                                 \
        for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];  \
  }
PRODUCT(multiply)
PRODUCT(in_place)
PRODUCT(unused)

enum { N = 200, THREADS = 3 };
static double m[THREADS][3][N * N];
static volatile int size = N;

static void *work(void *own) {
  double (*x)[N * N] = own;
  for (int i = 0; i < N * N; i++) x[1][i] = x[2][i] = i % 17 / 4099.;
  multiply(size, x[0], x[1], x[2]);
  in_place(size / 2, x[1], x[1], x[2]);
  return 0;
}

int main(void) {
  pthread_t threads[THREADS];
  for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], 0, work, m[t]);
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], 0);
  printf("%a %a\n", m[0][0][777], m[2][1][777]);
}
