#include "harness.h"
#include <errno.h>
#include <math.h>

// model variable_rows 3
KERNEL void variable_rows(int n, int m, double a[n][m][n], const double b[m][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        a[i][j][k] += b[j][k] * b[j][i];
}

// model halo 2
KERNEL void halo(int n, int m, double *a) {
  for (int i = 1; i <= n; i++) {
    a[i * (m + 2) + m + 1] = a[i * (m + 2)];
    for (int j = 1; j <= m; j++)
      a[i * (m + 2) + j] += a[(i - 1) * (m + 2) + j] - a[i * (m + 2) + j + 1];
  }
}

// model triangle 2
KERNEL void triangle(int n, double *a) {
  for (int i = 0; i < n; i++) {
    a[i * n] += a[i * n + i];
    for (int j = i + 1; j < n; j++)
      a[i * n + j] -= a[j * n + i] + a[i * n + n - 1 - j];
  }
}

// model fixed_diagonal 2
KERNEL void fixed_diagonal(int n, unsigned *a) {
  for (int i = 0; i < n; i++) {
    unsigned pivot = a[i * LD + i];
    for (int j = 0; j < n; j++)
      a[i * LD + j] ^= pivot + j;
  }
}

// model channels 3
KERNEL void channels(int n, int m, unsigned *to, const unsigned *from) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++)
      for (int c = 0; c < 3; c++)
        to[(y * m + x) * 3 + c] += from[(c * n + y) * m + x];
}

// model windows 2
KERNEL void windows(int n, int m, unsigned *to, const unsigned *from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[2 * i + j] += from[i] * from[j];
}

// model clear_then_rows 2
KERNEL void clear_then_rows(int n, int m, double *a, const double *b) {
  for (int k = 0; k < n * m; k++)
    a[k] = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] += b[j];
}

// model clear_all 3
KERNEL void clear_all(size_t n, size_t m, double *a, double *b) {
  for (int t = 0; t < 3; t++) {
    memset(a, 0, n * m * sizeof *a);
    for (size_t i = 0; i < n; i++)
      for (size_t j = 1; j < m; j++)
        a[i * m + j] += b[i * m + j - 1];
    memcpy(b, a, n * m * sizeof *a);
  }
}

// model workspace 2
KERNEL void workspace(int n, int m, double *work) {
  double *first = work, *second = work + n * m;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      second[i * m + j] += first[i * m + j];
}

// model increments 2
KERNEL void increments(int n, int m, double *y, int incy, const double *a, int lda) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      y[i * incy] += a[i * lda + j];
}

struct particle { double at[3], mass; int hits; float weight; };

// model members 2
KERNEL void members(int n, int m, struct particle *p) {
  for (int i = 0; i < n; i++)
    for (int c = 0; c < m; c++) {
      p[i].at[c] += p[i].mass;
      p[i].hits += c;
      p[i].weight = p[i].hits % 7;
    }
}

struct table { int rows, columns; int sums[LD]; int cells[LD][LD]; };

// model in_struct 2
KERNEL void in_struct(struct table *t) {
  for (int i = 0; i < t->rows; i++)
    for (int j = 0; j < t->columns; j++)
      t->sums[j] ^= t->cells[i][j];
}

struct matrix { int rows, columns; unsigned *data; };

// model described 3
KERNEL void described(struct matrix *c, const struct matrix *a) {
  for (int i = 0; i < c->rows; i++)
    for (int j = 0; j < c->columns; j++) {
      c->data[i * c->columns + j] = 0;
      for (int k = 0; k < a->columns; k++)
        c->data[i * c->columns + j] += a->data[i * a->columns + k];
    }
}

// model mixed_sizes 2
KERNEL void mixed_sizes(int n, int m, unsigned char *bytes) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      uint32_t word;
      memcpy(&word, bytes + 64 * i + j, sizeof word);
      bytes[64 * i + j + 1] = word >> 17;
    }
}

// model pitched 2
KERNEL void pitched(int n, int m, char *image, long pitch) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++)
      ((double *)(image + i * pitch))[j] += ((double *)(image + (i - 1) * pitch))[j];
}

// model histogram 2
KERNEL void histogram(int n, int m, unsigned *counts, const unsigned *from) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      counts[i * 16 + (from[i * m + j] & 15)]++;
}

// model byte_counts 2
KERNEL void byte_counts(int n, int m, unsigned *counts, const unsigned char *bytes) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      counts[bytes[i * m + j]] += counts[256 + (bytes[j] > 99)];
}

// model scatter 2
KERNEL void scatter(int n, int m, unsigned *restrict to, const unsigned *restrict at) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      to[at[j] + i * i] += j;
}

// model local_buffer 2
KERNEL void local_buffer(int n, unsigned *a) {
  for (int i = 0; i < n; i++) {
    unsigned row[LD];
    for (int j = 0; j < LD; j++)
      row[j] = a[i * LD + j] * 3;
    for (int j = 0; j < LD; j++)
      a[i * LD + j] += row[LD - 1 - j];
  }
}

// model roots 2
KERNEL int roots(int n, int m, double *a, const double *b) {
  errno = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = fmax(sqrt(b[j * n + i]), 1);
  return errno;
}

// model last_error 2
KERNEL int last_error(int n, int m, double *a, const double *b) {
  errno = 0;
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * m + j] = fmax(log(i == j ? 0 : b[i * m + j]), 1);
  return errno;
}

__attribute__((pure, noinline)) unsigned peek(int i) { return X[i] + X[i + 1]; }

// model reads_all 2
KERNEL void reads_all(int n, int m, unsigned *a) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * m + j] += peek(j * n + i);
}

// model row_pointers 3
KERNEL void row_pointers(int n, int m, double **c, double **a, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i][j] = c[0][j] * x[j];
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
    }
}

// model bound_in_a_row 2
KERNEL void bound_in_a_row(int n, unsigned **a) {
  for (int i = 1; i < n; i++)
    for (unsigned j = 0; j < a[0][0]; j++)
      a[i][j] = (a[i][j] + 2) % 5;
}

// model three_levels 2
KERNEL long three_levels(int n, int m, double *past, double *now, double *next) {
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < m - 1; i++)
      next[i] = now[i - 1] + now[i + 1] - past[i];
    double *spare = past;
    past = now, now = next, next = spare;
  }
  return now - past;
}

// model allocation_read_later 2
KERNEL long allocation_read_later(int n, int m, unsigned *a) {
  unsigned *t = calloc(LD * LD, sizeof *t);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      t[i * LD + j] = a[i * LD + j] * 3, a[i * LD + j] += t[i * LD + j];
  long later = hash(0, t, LD * LD * sizeof *t);
  free(t);
  return later;
}

/* Rows that interleave, in no order; then ones that overlap in one element, and the same twice. */
__attribute__((optnone, noinline)) static void run_row_pointers(int n, int m) {
  double *c[LD], *a[LD];
  for (int i = 0; i < LD; i++)
    c[i] = D + i * 7 % LD * 2 * LD, a[i] = D + (i * 5 % LD * 2 + 1) * LD;
  RUN(row_pointers(n, m, c, a, E)), RUN(row_pointers(n, m, c, a, c[5] + m - 1)), RUN(row_pointers(n, m, c, c, E));
  a[3] = a[4];
  RUN(row_pointers(n, m, c, a, E));
  a[2] = c[6] + m - 1;
  RUN(row_pointers(n, m, c, a, E));
  a[2] = E, c[1] = c[7];
  RUN(row_pointers(n, m, c, a, E));
  RUN(row_pointers(0, m, NULL, NULL, NULL));
  unsigned *u[LD];
  for (int i = 0; i < LD; i++)
    u[i] = Y + i * LD;
  Y[0] = m, RUN(bound_in_a_row(n, u));
  Y[0] = m, u[3] = Y, RUN(bound_in_a_row(n, u));
}

int main(void) {
  EACH_SIZE {
    if (n > 0 && m > 0)
      RUN(variable_rows(n, m, (void *)D, (void *)E));
    RUN(halo(n, m, D)), RUN(triangle(n, D)), RUN(fixed_diagonal(n, X)), RUN(channels(n, m, X, Y));
    RUN(windows(n, m, X, Y)), RUN(clear_then_rows(n, m, D, E)), RUN(clear_all(n, m, D, E)), RUN(workspace(n, m, D));
    RUN(increments(n, m, D, 2, E, m + 1)), RUN(increments(n, m, D + 99, -1, E, m)), RUN(increments(n, m, D, 0, E, 1));
    struct particle *particles = memcpy(malloc(sizeof D), D, sizeof D);
    members(n, m % 4, particles);
    SHOW(hash(0, particles, sizeof D));
    struct table *t = memcpy(particles, Y, sizeof Y);
    t->rows = n, t->columns = m;
    in_struct(t);
    SHOW(hash(0, t, sizeof *t));
    free(t);
    struct matrix c = {n, m, X}, a = {n, 5, Y};
    RUN(described(&c, &a)), RUN(mixed_sizes(n, m, (unsigned char *)X)), RUN(pitched(n, m, (char *)D, 8 * m + 16));
    RUN(byte_counts(n, m, X, (unsigned char *)Y));
    RUN(histogram(n, m, X, Y)), RUN(scatter(n, m, X, Y)), RUN(local_buffer(n, X));
    SHOW(roots(n, m, D, E)), SHOW(last_error(n, m, D, E)), RUN(reads_all(n, m, X));
    SHOW(three_levels(n, m, D, D + 99, D + 300)), SHOW(three_levels(n, m, D, D + 99, D + 1));
    SHOW(allocation_read_later(n, m, X));
    run_row_pointers(n, m);
  }
}
