#include "harness.h"
#include <complex.h>

// model margin 3
KERNEL void margin(int cut, double *c, const double *a) {
  int n = 30 - cut;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * a[k * n + j];
}

// model window 2
KERNEL void window(int first, int last, int m, double *c) {
  for (int i = 1; i < m; i++)
    for (int j = 0; j < last - first; j++)
      c[i * (last - first) + j] += c[(i - 1) * (last - first) + j];
}

// model heads 3
KERNEL void heads(int steps, int width, int count, double *g, const double *a) {
  int part = width / count;
  for (int h = 0; h < count; h++)
    for (int t = 0; t < steps; t++)
      for (int i = 0; i < part; i++)
        g[t * 3 * width + h * part + i] += g[t * 3 * width + 2 * width + h * part + i] * a[t];
}

// model scratch 3
KERNEL void scratch(int n, int m, double *c, const double *a) {
  for (int i = 0; i < n; i++) {
    const int group = 5;
    double part[group], row[m + 1];
    for (int g = 0; g < group; g++) part[g] = g;
    for (int j = 0; j < m; j++) {
      row[j] = a[i * m + j];
      for (int g = 0; g < group; g++) part[g] += row[j] * a[g + j];
    }
    for (int j = 0; j < m; j++) c[i * m + j] = part[3] + row[m - 1 - j];
  }
}

// model allocated 2
KERNEL void allocated(int n, int m, double *c) {
  for (int i = 0; i < n; i++) {
    double *t = malloc((m + 1) * sizeof *t);
    if (!t) abort();
    for (int j = 0; j < m; j++) t[j] = c[i * m + j] * 3;
    for (int j = 0; j < m; j++) c[i * m + j] = t[m - 1 - j];
    free(t);
  }
}

int group;
struct sizes { int step, unused; };

// model grouped 3
KERNEL void grouped(int n, int len, const struct sizes *s, double *c, const unsigned *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= len - s->step; j += s->step)
      for (int k = 0; k < group; k++)
        c[i] += a[i * len + j + k] * (double)a[(i * len + j) / s->step];
}

// model blocks 3
KERNEL void blocks(int n, int depth, int ld, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        c[i * ld + j] -= a[i * ld + k] * b[k * ld + j] / 64;
}

// model fields 2
KERNEL void fields(int n, int m, double *x, const double *y) {
  for (int k = 0; k < m; k++)
    for (int i = 0; i < n; i++)
      x[3 * i] += y[3 * i] * k;
}

// model clamped 2
KERNEL void clamped(int n, int m, double *c, const double *table, const unsigned *at) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      int k = at[i * m + j] - 100;
      c[i * m + j] += table[(k < 0 ? 0 : k > m - 1 ? m - 1 : k) * n + i];
    }
}

// model gathered 2
KERNEL void gathered(int n, int m, double *c, const double *rows, const unsigned *which) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      c[i * m + j] += rows[(int)which[i] * m + j];
}

// model skipped 3
KERNEL void skipped(int n, int m, double *c, const double *a) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (a[i * n + k] > 3)
        for (int j = 0; j < m; j++)
          c[i * m + j] += a[k * m + j];
}

struct picture { double *out; int n, m; long unused[9]; double *extra; };

// model sometimes 2
KERNEL void sometimes(const struct picture *p, const unsigned *mask) {
  for (int i = 0; i < p->n; i++)
    for (int j = 0; j < p->m; j++)
      if (mask[i * p->m + j] & 1)
        p->out[j * p->n + i] += p->extra[j];
}

KERNEL static double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int k = 0; k < n; k++) sum += x[k] * y[k];
  return sum;
}

KERNEL static void put(double *c, int size, int at, double v) {
  c[0] += 1;
  if (at >= size) abort();
  c[at] = v;
}

// model helped 3
KERNEL void helped(int n, int m, double *c, const double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      put(c, CELLS, 1 + i * LD + j, dot(m, a + i * m, a + j * m));
}

// model neighbours 2
KERNEL void neighbours(int n, int m, double *c, const double *a) {
  const int dy[] = {-1, 0, 0, 1}, dx[] = {0, -1, 1, 0};
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      for (int d = 0; d < 4; d++)
        c[i * m + j] += c[(i + dy[d]) * m + j + dx[d]] * a[d];
}

// model flat 2
KERNEL long flat(int first, int end, int m, double *c, const double *a) {
  long sum = 0;
  for (int k = first; k < end; k++)
    c[k % m * LD + k / m] += a[k], sum += k / m;
  return sum;
}

// model flatter 3
KERNEL void flatter(unsigned n, unsigned m, double *c) {
  for (unsigned k = 0; k < 3 * n * m + 2; k++)
    c[k % m + k / m % n * LD + k / m / n * LD * LD] += k;
}

struct grid { int n, m; double *now, *next; };

// model swapped 3
KERNEL long swapped(struct grid *g, int steps) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < g->n; i++)
      for (int j = 0; j < g->m; j++)
        g->next[i * g->m + j] = g->now[(i - 1) * g->m + j] + t;
    double *old = g->now;
    g->now = g->next, g->next = old;
  }
  return g ? g->now == D : 2;
}

// model correlated 2
KERNEL void correlated(int n, int m, double complex *y, const double complex *x) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++)
      y[i] += x[i + k] * x[k];
}

int main(void) {
  EACH_SIZE {
    RUN(margin(30 - n, D, E));
    RUN(window(5, 5 + n, m, D));
    RUN(heads(n, 2 * m + 1, 2, D, E));
    RUN(scratch(n, m, D, E));
    RUN(allocated(n, m, D));
    group = 3;
    RUN(grouped(n, m, &(struct sizes){3}, D, Y));
    RUN(blocks(n, m, 40, D + 40 * m + m, D + 40 * m, D + m));
    RUN(fields(n, m, D, D + 1));
    RUN(clamped(n, m, D + n * m, D, Y));
    RUN(gathered(n, m, D, E, Y));
    RUN(skipped(n, m, D, E));
    RUN(sometimes(&(struct picture){D, n, m, .extra = E}, X));
    RUN(helped(n, m, D, E));
    RUN(neighbours(n, m, D, E));
    SHOW(flat(3, n * m, m, D, E));
    if (n && m) RUN(flatter(n, m, D));
    SHOW(swapped(&(struct grid){n, m, D, E}, k + 2));
    SHOW(swapped(0, 0));
    RUN(correlated(n, m, (double complex *)D, (double complex *)E));
    // The guards must notice each of these overlaps.
    RUN(blocks(n, m, 40, D + 40 * m + m, D + 40 * m + 1, D + m));
    RUN(blocks(n, 40 - n + 1, 40, D + 4000, D + 4000 + n, E));
    RUN(fields(n, m, D + 3, D));
    RUN(clamped(n, m + 1, D + n * m, D, Y));
    RUN(gathered(n, m, D + 200 * m, D, Y));
    RUN(skipped(n, m, D + n * m / 2, D));
  }
}
