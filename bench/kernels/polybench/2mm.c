// Two chained products: D = alpha A B C + beta D.
#include "harness.h"

KERNEL void kernel(int ni, int nj, int nk, int nl, double alpha, double beta, double AB[ni][nj], double A[ni][nk],
                   double B[nk][nj], double C[nj][nl], double D[ni][nl]) {
  for (int i = 0; i < ni; i++)
    for (int j = 0; j < nj; j++) {
      AB[i][j] = 0;
      for (int k = 0; k < nk; k++) AB[i][j] += alpha * A[i][k] * B[k][j];
    }
  for (int i = 0; i < ni; i++)
    for (int l = 0; l < nl; l++) {
      D[i][l] *= beta;
      for (int j = 0; j < nj; j++) D[i][l] += AB[i][j] * C[j][l];
    }
}

void run(void) {
  int ni = size(551), nj = size(613), nk = size(707), nl = size(779);
  void *AB = doubles(ni * nj), *A = doubles(ni * nk), *B = doubles(nk * nj);
  void *C = doubles(nj * nl), *D = doubles(ni * nl);
  TIME(kernel(ni, nj, nk, nl, 1.5, 1.2, AB, A, B, C, D));
}
