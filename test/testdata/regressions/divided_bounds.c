/* Bounds full of division and remainder. C rounds a quotient toward zero, and isl rounds down. */
#include "../cases/check.h"

static unsigned A[64][64];

__attribute__((noinline)) void kernel(int n, int m, unsigned a[][64]) {
  for (int i = n % 3 - 7; i < (n + m) / 2; i++)
    for (int j = i / 4; j < (i + m) / 3 + i % 5; j++) a[j + 12][i + 12] = a[j + 12][i + 11] * 3 + j;
}

int main(void) {
  static const int sizes[][2] = {{37, 45}, {-5, 9}, {20, -7}, {0, 0}, {-1, -1}};
  EACH(k, sizes) {
    fill_bytes(ALL(A));
    kernel(sizes[k][0], sizes[k][1], A);
    hash_bytes(ALL(A));
    report("n=%d m=%d", sizes[k][0], sizes[k][1]);
  }
}
