/* It looks like a reduction, but it reads one cell of the array and writes another. */
#include "../cases/check.h"

static unsigned A[40][40], sums[2];

__attribute__((noinline)) void kernel(int n, unsigned s[2], unsigned a[][40]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      s[0] = s[1] + a[j][i];
      s[1] = s[0] * 3 + a[i][j];
    }
}

int main(void) {
  fill_bytes(ALL(A));
  kernel(37, sums, A);
  hash_bytes(ALL(sums));
  report("sums");
}
