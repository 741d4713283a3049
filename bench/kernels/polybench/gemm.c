// General matrix product: C = alpha A B + beta C.
#include "harness.h"

KERNEL void kernel(int ni, int nj, int nk, double alpha, double beta, double C[ni][nj], double A[ni][nk],
                   double B[nk][nj]) {
  for (int i = 0; i < ni; i++) {
    for (int j = 0; j < nj; j++) C[i][j] *= beta;
    for (int k = 0; k < nk; k++)
      for (int j = 0; j < nj; j++) C[i][j] += alpha * A[i][k] * B[k][j];
  }
}

void run(void) {
  int ni = size(1001), nj = size(1103), nk = size(1205);
  void *C = doubles(ni * nj), *A = doubles(ni * nk), *B = doubles(nk * nj);
  TIME(kernel(ni, nj, nk, 1.5, 1.2, C, A, B));
}
