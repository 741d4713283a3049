/* Every row runs over into the next, so the assumption that subscripts are in bounds never holds. */
#include "../cases/check.h"

static unsigned A[41 * 40];

__attribute__((noinline)) void kernel(int n, unsigned *a) {
  for (int j = 0; j <= n; j++)
    for (int i = 0; i < 30; i++) a[i * n + j] = a[i * n + j] * 3 + i;
}

int main(void) {
  static const int sizes[] = {0, 1, 37};
  EACH(k, sizes) {
    fill_bytes(ALL(A));
    kernel(sizes[k], A);
    hash_bytes(ALL(A));
    report("n=%d", sizes[k]);
  }
}
