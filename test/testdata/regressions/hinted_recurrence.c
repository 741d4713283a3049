/* A hint to vectorize lets LLVM reorder a floating-point sum, so new loops must not carry one. */
#include "../cases/check.h"

static float A[200][200], sums[200];

__attribute__((noinline)) void kernel(int n, float *restrict s, float a[restrict][200]) {
  for (int i = 0; i < n; i++)
#pragma clang loop vectorize(enable)
    for (int j = 0; j < n; j++) s[j] += a[j][i];
}

int main(void) {
  fill_f32(ALL(A));
  kernel(197, sums, A);
  hash_f32(ALL(sums));
  report("sums");
}
