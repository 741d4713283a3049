#include "harness.h"

/* The nest is in the function that the compiler outlines. */
KERNEL void shared_rows(int n, int m, double *c, const double *a) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++)
        c[i * m + j] += a[i * n + k] * a[k * m + j];
}

int main(void) {
  EACH_SIZE RUN(shared_rows(n, m, D, E));
}
