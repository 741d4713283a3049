// What generated code must keep besides the values that it computes.
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline))
enum { N = 128 };
typedef double Matrix[N][N];
static Matrix a, b, c;

KERNEL void lower(int n, Matrix c, Matrix a, Matrix b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (a[i][k] + b[k][j] < c[i][j]) c[i][j] = a[i][k] + b[k][j];
}

KERNEL void product(int n, Matrix c, Matrix a, Matrix b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

KERNEL void quotients(int n, int q[][N], int x[][N], int y[][N]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if (y[k][j] != 0) q[i][j] += x[i][k] / y[k][j];
}

static void print(const char *label, Matrix m) {
  double sum = 0;
  for (int i = 0; i < N * N; i++) sum = sum / 2 + m[i / N][i % N];
  printf("%s %a\n", label, sum);
}

int main(void) {
  static int q[N][N], x[N][N], y[N][N];
  for (int i = 0; i < N * N; i++) {
    a[i / N][i % N] = 1 + i % 13 / 7.0, b[i / N][i % N] = 1 + i % 17 / 9.0;
    x[i / N][i % N] = i % 1000, y[i / N][i % N] = i % 5;
  }
  // The original never stores to these zeros, so they may be read-only.
  void *zeros = mmap(0, sizeof(Matrix), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  lower(N - 3, zeros, a, b);

  // Neither spare lanes nor lanes that the condition turns off may divide by zero.
  quotients(N - 3, q, x, y);
  printf("quotients %d %d\n", q[5][7], q[N - 4][N - 4]);

  // The first call starts the threads, which would then keep the rounding mode of that moment.
  errno = EDOM;
  product(N - 1, c, a, b);
  printf("errno kept: %d\n", errno == EDOM);
  fesetround(FE_UPWARD);
  product(N, c, a, b);
  fesetround(FE_TONEAREST);
  for (int i = 0; i < N; i += 9) printf("%a\n", c[i][i]);
  print("product", c);
}
