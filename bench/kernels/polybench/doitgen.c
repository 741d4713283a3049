// Multiplies every fibre of a tensor by a matrix, in place, through one scratch vector.
#include "harness.h"

KERNEL void kernel(int nr, int nq, int np, double A[nr][nq][np], double C[np][np], double fibre[np]) {
  for (int r = 0; r < nr; r++)
    for (int q = 0; q < nq; q++) {
      for (int p = 0; p < np; p++) {
        fibre[p] = 0;
        for (int s = 0; s < np; s++) fibre[p] += A[r][q][s] * C[s][p];
      }
      for (int p = 0; p < np; p++) A[r][q][p] = fibre[p];
    }
}

void run(void) {
  int nr = size(119), nq = size(109), np = size(163);
  void *A = doubles(nr * nq * np), *C = doubles(np * np), *fibre = doubles(np);
  TIME(kernel(nr, nq, np, A, C, fibre));
}
