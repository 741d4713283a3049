// Three products: G = (A B) (C D).
#include "harness.h"

KERNEL void kernel(int ni, int nj, int nk, int nl, int nm, double AB[ni][nj], double A[ni][nk], double B[nk][nj],
                   double CD[nj][nl], double C[nj][nm], double D[nm][nl], double G[ni][nl]) {
  for (int i = 0; i < ni; i++)
    for (int j = 0; j < nj; j++) {
      AB[i][j] = 0;
      for (int k = 0; k < nk; k++) AB[i][j] += A[i][k] * B[k][j];
    }
  for (int j = 0; j < nj; j++)
    for (int l = 0; l < nl; l++) {
      CD[j][l] = 0;
      for (int m = 0; m < nm; m++) CD[j][l] += C[j][m] * D[m][l];
    }
  for (int i = 0; i < ni; i++)
    for (int l = 0; l < nl; l++) {
      G[i][l] = 0;
      for (int j = 0; j < nj; j++) G[i][l] += AB[i][j] * CD[j][l];
    }
}

void run(void) {
  int ni = size(463), nj = size(521), nk = size(583), nl = size(635), nm = size(697);
  void *AB = doubles(ni * nj), *A = doubles(ni * nk), *B = doubles(nk * nj);
  void *CD = doubles(nj * nl), *C = doubles(nj * nm), *D = doubles(nm * nl), *G = doubles(ni * nl);
  TIME(kernel(ni, nj, nk, nl, nm, AB, A, B, CD, C, D, G));
}
