// The two products of a biconjugate gradient step: s = A^T r, q = A p.
#include "harness.h"

KERNEL void kernel(int m, int n, double A[n][m], double s[m], double q[n], double p[m], double r[n]) {
  for (int j = 0; j < m; j++) s[j] = 0;
  for (int i = 0; i < n; i++) {
    q[i] = 0;
    for (int j = 0; j < m; j++) {
      s[j] += r[i] * A[i][j];
      q[i] += A[i][j] * p[j];
    }
  }
}

void run(void) {
  int m = size(1901), n = size(2103);
  void *A = doubles(n * m), *s = doubles(m), *q = doubles(n), *p = doubles(m), *r = doubles(n);
  TIME(kernel(m, n, A, s, q, p, r));
}
