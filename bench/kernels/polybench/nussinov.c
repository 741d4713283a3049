// Nussinov's RNA folding: the most base pairs in each subsequence, by dynamic programming.
#include "harness.h"

#define MAX(a, b) ((a) >= (b) ? (a) : (b))
#define PAIRS(a, b) ((((a) & 3) + ((b) & 3)) == 3 ? 1 : 0)

KERNEL void kernel(int n, char bases[n], int best[n][n]) {
  for (int i = n - 1; i >= 0; i--)
    for (int j = i + 1; j < n; j++) {
      if (j - 1 >= 0) best[i][j] = MAX(best[i][j], best[i][j - 1]);
      if (i + 1 < n) best[i][j] = MAX(best[i][j], best[i + 1][j]);
      if (j - 1 >= 0 && i + 1 < n) {
        if (i < j - 1)
          best[i][j] = MAX(best[i][j], best[i + 1][j - 1] + PAIRS(bases[i], bases[j]));
        else
          best[i][j] = MAX(best[i][j], best[i + 1][j - 1]);
      }
      for (int k = i + 1; k < j; k++) best[i][j] = MAX(best[i][j], best[i][k] + best[k + 1][j]);
    }
}

void run(void) {
  int n = size(1501);
  void *bases = bytes(n), *best = ints_below(n * n, 1);
  TIME(kernel(n, bases, best));
}
