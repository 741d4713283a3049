/* An assumption about an unsigned maximum says nothing of the kind about the signed one. */
#include "../cases/check.h"

static unsigned A[40][40];

__attribute__((noinline)) void kernel(int n, int m, unsigned a[][40]) {
  unsigned larger = (unsigned)n > (unsigned)m ? n : m;
  __builtin_assume(larger >= 20);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 30; j++) {
      __builtin_assume(larger > (unsigned)i);
      a[j][i] += j < m ? larger : 1;
    }
}

int main(void) {
  static const int sizes[][2] = {{37, 25}, {5, -1}, {-1, 5}, {3, 20}, {7, -2147483647 - 1}};
  EACH(k, sizes) {
    fill_bytes(ALL(A));
    kernel(sizes[k][0], sizes[k][1], A);
    hash_bytes(ALL(A));
    report("n=%d m=%d", sizes[k][0], sizes[k][1]);
  }
}
