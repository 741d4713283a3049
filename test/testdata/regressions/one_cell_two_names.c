/* A sum and a product may each be reordered, unless two parameters name the same cell. */
#include "../cases/check.h"

static unsigned A[40][40], totals[2];

__attribute__((noinline)) void kernel(int n, int x, int y, unsigned *total, unsigned a[][40]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      total[x] += a[j][i];
      total[y] *= a[j][i] | 1;
    }
}

int main(void) {
  for (int y = 0; y < 2; y++) {
    fill_bytes(ALL(A)), fill_bytes(ALL(totals));
    kernel(37, 0, y, totals, A);
    hash_bytes(ALL(totals));
    report("y=%d", y);
  }
}
