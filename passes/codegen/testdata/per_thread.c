// What each thread has its own of: a thread-local array, and errno.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#define N 200
double a[N][N], b[N][N];
_Thread_local double c[N][N];

__attribute__((noinline)) void kernel(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++) c[i][j] += sqrt(a[i][k] * b[k][j]);
}

int main(void) {
  for (int i = 0; i < N * N; i++) a[i / N][i % N] = b[i / N][i % N] = 1;
  for (int round = 0; round < 8; round++) {
    errno = 0;
    kernel();
    printf("%d %g %g\n", errno, c[N / 2 + 1][3], c[N - 1][N - 1]);
    a[20 * round][0] = 1, a[20 * round + 20][0] = -1;
  }
}
