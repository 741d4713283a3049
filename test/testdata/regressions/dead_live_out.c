/* A value that is used after the nest is defined in a statement that never runs. */
#include "../cases/check.h"

static double A[40][40];

__attribute__((noinline)) double kernel(int n, double a[][40]) {
  double last = -1;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) a[j][i] += i;
    for (int j = n; j < i; j++) last = a[i][j];
  }
  return last;
}

int main(void) {
  static const int sizes[] = {0, 1, 37};
  EACH(k, sizes) {
    fill_f64(ALL(A));
    hash_real(kernel(sizes[k], A));
    hash_f64(ALL(A));
    report("n=%d", sizes[k]);
  }
}
