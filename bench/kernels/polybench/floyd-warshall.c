// Shortest paths between all pairs of nodes.
#include "harness.h"

KERNEL void kernel(int n, int D[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) D[i][j] = D[i][j] < D[i][k] + D[k][j] ? D[i][j] : D[i][k] + D[k][j];
}

void run(void) {
  int n = size(903);
  void *D = ints_below(n * n, 100000);
  TIME(kernel(n, D));
}
