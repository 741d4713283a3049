// Sample covariance between the m columns of n observations.
#include "harness.h"

KERNEL void kernel(int m, int n, double count, double X[n][m], double S[m][m], double mean[m]) {
  for (int j = 0; j < m; j++) {
    mean[j] = 0;
    for (int i = 0; i < n; i++) mean[j] += X[i][j];
    mean[j] /= count;
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) X[i][j] -= mean[j];
  for (int i = 0; i < m; i++)
    for (int j = i; j < m; j++) {
      S[i][j] = 0;
      for (int k = 0; k < n; k++) S[i][j] += X[k][i] * X[k][j];
      S[i][j] /= count - 1;
      S[j][i] = S[i][j];
    }
}

void run(void) {
  int m = size(843), n = size(983);
  void *X = doubles(n * m), *S = doubles(m * m), *mean = doubles(m);
  TIME(kernel(m, n, n, X, S, mean));
}
