// A tensor times a matrix along its middle mode: C[a][b][c] += A[a][k][c] B[b][k].
#include "harness.h"

KERNEL void kernel(int na, int nb, int nc, int nk, double C[na][nb][nc], double A[na][nk][nc], double B[nb][nk]) {
  for (int a = 0; a < na; a++)
    for (int b = 0; b < nb; b++)
      for (int c = 0; c < nc; c++)
        for (int k = 0; k < nk; k++) C[a][b][c] += A[a][k][c] * B[b][k];
}

void run(void) {
  int na = size(61), nb = size(173), nc = size(181), nk = size(203);
  void *C = doubles(na * nb * nc), *A = doubles(na * nk * nc), *B = doubles(nb * nk);
  TIME(kernel(na, nb, nc, nk, C, A, B));
}
