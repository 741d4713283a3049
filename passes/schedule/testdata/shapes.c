// One kernel for each shape of plan. All take the same arguments, so that main can run each at
// sizes around the edges of vectors and tiles and print a hash of the arrays.
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL(name) __attribute__((noinline)) void name(int n, int m, double a[n][m], double b[n][m], double c[n][m])
#define FOR(i, from, to) for (int i = from; i < (to); i++)

KERNEL(product) {
  FOR(i, 0, n) FOR(j, 0, m) FOR(k, 0, n < m ? n : m) c[i][j] += 1.5 * a[i][k] * b[k][j];
}

KERNEL(accumulator) {
  FOR(i, 0, n) FOR(j, 0, n < m ? n : m) {
    double sum = 0;
    FOR(k, 0, m) sum += a[i][k] * b[j][k];
    c[i][j] = 0.5 * c[i][j] + sum;
  }
}

KERNEL(shortest) {
  if (n > m) return;
  FOR(i, 0, n) FOR(j, 0, m) FOR(k, 0, n) {
    double via = a[i][k] + b[k][j];
    if (via < c[i][j]) c[i][j] = via;
  }
}

KERNEL(triangle) {
  if (n > m) return;
  FOR(i, 0, n) FOR(j, 0, i + 1) FOR(k, 0, m) c[i][j] += a[i][k] * a[j][k];
}

KERNEL(factorize) {
  if (n > m) return;
  FOR(k, 0, n) FOR(i, k + 1, n) {
    a[i][k] /= a[k][k] + n;
    FOR(j, k + 1, n) a[i][j] -= a[i][k] * a[k][j];
  }
}

KERNEL(columns) {
  FOR(j, 0, m) {
    double sum = 0;
    FOR(i, 0, n) sum += a[i][j] * b[i][j];
    c[0][j] = sum / n;
  }
}

KERNEL(rows) {
  FOR(i, 0, n) FOR(j, 0, m) c[i][0] += a[i][j] * b[0][j];
}

KERNEL(sweep) {
  FOR(i, 1, n - 1) FOR(j, 1, m - 1) a[i][j] = (a[i - 1][j + 1] + a[i][j - 1] + a[i][j] + a[i + 1][j]) / 4.5;
}

KERNEL(paths) {
  if (n > m) return;
  FOR(k, 0, n) FOR(i, 0, n) FOR(j, 0, n) a[i][j] = a[i][j] < a[i][k] + a[k][j] ? a[i][j] : a[i][k] + a[k][j];
}

KERNEL(pivots) {
  if (n > m) return;
  FOR(k, 0, n) FOR(i, 0, n) if (i != k) {
    double factor = a[i][k] / (m + a[k][k] * a[k][k]);
    FOR(j, 0, m) a[i][j] -= factor * a[k][j];
  }
}

KERNEL(steps) {
  FOR(t, 0, 21) {
    FOR(i, 1, n - 1) FOR(j, 1, m - 1) b[i][j] = 0.2 * (a[i][j] + a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    FOR(i, 1, n - 1) FOR(j, 1, m - 1) a[i][j] = 0.25 * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]);
  }
}

// The two nests run in opposite directions, and so have no loop to share.
KERNEL(upward) {
  FOR(j, 0, m) {
    double below = 0, further = 0;
    for (int i = n - 1; i >= 0; i--) b[i][j] = a[i][j] + 0.5 * below - 0.25 * further, further = below, below = b[i][j];
  }
  FOR(i, 0, n) FOR(j, 0, m) a[i][j] = b[i][j] + c[i][j];
}

KERNEL(swapped) {
  double(*from)[m] = a, (*to)[m] = b, (*old)[m];
  FOR(t, 0, 21) {
    FOR(i, 1, n - 1) FOR(j, 1, m - 1) to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
    old = from, from = to, to = old;
  }
}

KERNEL(transposed) {
  FOR(i, 0, n) FOR(j, 0, m) (&c[0][0])[j * n + i] = a[i][j];
}

static int clamp(int x, int n) { return x < 0 ? 0 : x >= n ? n - 1 : x; }

KERNEL(clamped) {
  FOR(i, 0, n) FOR(j, 0, m) {
    double sum = 0;
    FOR(k, -4, 5) sum += a[i][clamp(j + k, m)] * (k + 5);
    c[i][j] = sum;
  }
}

KERNEL(padded) {
  FOR(i, 0, n) FOR(j, 0, m) {
    double sum = 0;
    FOR(y, -2, 3) FOR(x, -2, 3) if (i + y >= 0 && i + y < n && j + x >= 0 && j + x < m) sum += a[i + y][j + x] * (3 * y + x);
    c[i][j] = sum;
  }
}

KERNEL(decimated) {
  FOR(i, 0, n) FOR(j, 0, (m - 20) / 2) FOR(k, 0, 20) c[i][j] += a[i][2 * j + k] * b[0][k];
}

// The larger sizes take roots of negative numbers, which sets errno.
KERNEL(roots) {
  FOR(i, 0, n) FOR(j, 0, m) {
    double root = sqrt(a[i][j] + 1.99 - 0.02 * i);
    c[i][j] = root == root ? root : -1;
  }
}

KERNEL(stages) {
  double(*t)[m] = malloc(sizeof(double[n][m]));
  FOR(i, 0, n) FOR(j, 1, m - 1) t[i][j] = a[i][j - 1] + a[i][j] + a[i][j + 1];
  FOR(i, 1, n - 1) FOR(j, 1, m - 1) c[i][j] = t[i - 1][j] + t[i][j] + t[i + 1][j];
  free(t);
}

KERNEL(gated) {
  double(*square)[n] = (void *)a;
  FOR(i, 0, n) FOR(k, 0, n) if (square[i][k] > 0.1) FOR(j, 0, m) c[i][j] += square[i][k] * b[k][j];
}

KERNEL(bordered) {
  FOR(t, 0, 20) {
    FOR(j, 0, m) a[0][j] = t;
    FOR(i, 1, n - 1) FOR(j, 1, m - 1) b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    FOR(i, 1, n - 1) FOR(j, 1, m - 1) a[i][j] = 0.25 * (b[i - 1][j] + b[i + 1][j] + b[i][j - 1] + b[i][j + 1]);
    FOR(j, 0, m) a[n - 1][j] = b[n - 1][j] * 0.5;
  }
}

KERNEL(stream) {
  FOR(i, 0, n) FOR(j, 0, m) c[i][j] = a[i][j] + b[i][j];
}

enum { CELLS = 150 * 150 };
static double data[3][CELLS];

int main(void) {
  void (*kernels[])(int, int, double (*)[], double (*)[], double (*)[]) = {
      product, accumulator, shortest, triangle, factorize, columns, rows, sweep, paths, pivots,
      steps, upward, swapped, transposed, clamped, padded, decimated, roots, stages, gated, bordered, stream};
  const int sizes[][2] = {{1, 1}, {2, 3}, {6, 8}, {7, 9}, {16, 16}, {33, 47}, {47, 33}, {129, 149}};
  FOR(k, 0, (int)(sizeof kernels / sizeof *kernels)) FOR(s, 0, 8) {
    uint64_t hash = 0, bits;
    FOR(i, 0, 3 * CELLS) data[i / CELLS][i % CELLS] = i * 7919 % 1009 / 1009.0;
    errno = 0;
    kernels[k](sizes[s][0], sizes[s][1], (void *)data[0], (void *)data[1], (void *)data[2]);
    FOR(i, 0, 3 * CELLS) memcpy(&bits, &data[i / CELLS][i % CELLS], 8), hash = hash * 1000003 + (bits ^ bits >> 32);
    printf("%d %d %d %llx\n", k, s, errno, (unsigned long long)hash);
  }
}
