// With traps on, the fields that a loop does not read may hold anything.
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#define KERNEL __attribute__((noinline))
enum { N = 1003, SIGNALLING = 0x7f800001 };
typedef struct { float mass; int tag; } Body;
static Body a[N], b[N];
static float c[N];
static int heavy[N];

KERNEL void products(int n, float *c, Body *a, Body *b) { for (int i = 0; i < n; i++) c[i] = a[i].mass * b[i].mass; }
KERNEL void widened(int n, float *c, Body *a, Body *b) { for (int i = 0; i < n; i++) c[i] = (double)a[i].mass + b[i].mass; }
KERNEL void compared(int n, int *c, Body *a, Body *b) { for (int i = 0; i < n; i++) c[i] = a[i].mass < b[i].mass; }

int main(int argc, char **argv) {
  int n = N + 1 - argc;
  for (int i = 0; i < N; i++) a[i] = (Body){i, SIGNALLING}, b[i] = (Body){i % 7 * 100, SIGNALLING};
  feenableexcept(FE_INVALID);
  products(n, c, a, b);
  printf("%a\n", c[N / 2]);
  widened(n, c, a, b);
  compared(n, heavy, a, b);
  printf("%a %d\n", c[N / 2], heavy[5]);
}
