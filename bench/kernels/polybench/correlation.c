// Pearson's correlation between the m columns of n observations.
#include <math.h>

#include "harness.h"

KERNEL void kernel(int m, int n, double count, double X[n][m], double R[m][m], double mean[m], double deviation[m]) {
  for (int j = 0; j < m; j++) {
    mean[j] = 0;
    for (int i = 0; i < n; i++) mean[j] += X[i][j];
    mean[j] /= count;
  }
  for (int j = 0; j < m; j++) {
    deviation[j] = 0;
    for (int i = 0; i < n; i++) deviation[j] += (X[i][j] - mean[j]) * (X[i][j] - mean[j]);
    deviation[j] /= count;
    deviation[j] = sqrt(deviation[j]);
    deviation[j] = deviation[j] <= 0.1 ? 1 : deviation[j];
  }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      X[i][j] -= mean[j];
      X[i][j] /= sqrt(count) * deviation[j];
    }
  for (int i = 0; i < m - 1; i++) {
    R[i][i] = 1;
    for (int j = i + 1; j < m; j++) {
      R[i][j] = 0;
      for (int k = 0; k < n; k++) R[i][j] += X[k][i] * X[k][j];
      R[j][i] = R[i][j];
    }
  }
  R[m - 1][m - 1] = 1;
}

void run(void) {
  int m = size(843), n = size(983);
  void *X = doubles(n * m), *R = doubles(m * m), *mean = doubles(m), *deviation = doubles(m);
  TIME(kernel(m, n, n, X, R, mean, deviation));
}
