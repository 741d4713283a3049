// Bodies that LLVM leaves scalar, at lengths around those of the vectors, on data with NaNs and signed zeros.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noinline))
typedef struct { double x, y, z; } point;

KERNEL double ordered_sum(int n, const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] / (b[i] * b[i] + 1) / (a[i] * a[i] + 2);
  return sum;
}

KERNEL int first_minimum(int n, const double *a, const double *b, double *least) {
  double best = 1e9;
  int at = -1;
  for (int i = 0; i < n; i++) {
    double step = a[i] / (fabs(b[i]) + 1);
    if (step < best) best = step, at = i;
  }
  *least = best;
  return at;
}

KERNEL void scatter(int n, const double *a, const double *b, double *restrict bins) {
  for (int i = 0; i < n; i++) bins[i * i & 7] += a[i] / (b[i] * b[i] + 1) / (a[i] * a[i] + 3);
}

KERNEL void iterate(int n, const double *a, double *restrict out) {
  for (int i = 0; i < n; i++) {
    double x = 1, target = fabs(a[i]) + 1;
    for (int step = 0; step < 30 && fabs(x * x - target) > 1e-12; step++) x = (x + target / x) / 2;
    out[i] = x;
  }
}

KERNEL double records(int n, const point *p) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += 1 / sqrt(p[i].x * p[i].x + p[i].y * p[i].y + p[i].z);
  return sum;
}

enum { N = 4200 };
static double a[N], b[N], out[N];
static point p[N];

static void show(double x) { printf("%a ", isnan(x) ? 0.5 : x); }

int main(void) {
  static const int lengths[] = {0, 1, 7, 4096, 4097, 4099, 4111, N};
  for (int i = 0; i < N; i++) {
    a[i] = i % 53 ? i * 37 % 101 / 9. : i % 2 ? -0. : 0.;
    b[i] = i * 11 % 29 / 7. - 2;
    p[i] = (point){a[i], b[i], i == 4105 ? -1e4 : 1};
  }
  a[N - 5] = NAN;
  for (volatile int l = 0; l < 8; l++) {
    int n = lengths[l];
    double least, bins[8] = {0};
    show(ordered_sum(n, a, b));
    printf("%d ", first_minimum(n, a, b, &least));
    show(least);
    scatter(n, a, b, bins);
    for (int i = 0; i < 8; i++) show(bins[i]);
    iterate(n, a, out);
    for (int i = 0; i < N; i++) show(out[i]);
    errno = 0;
    show(records(n, p));
    printf("%d\n", errno);
  }
}
