// A product whose bits show whether products and sums were fused. It is C and C++.
#define N 128
#ifndef PLACE
#define PLACE
#endif
#ifndef ELEMENT
#define ELEMENT double
#endif
extern ELEMENT a[N][N], b[N][N], c[N][N];
#define PRODUCT                   \
  for (int i = 0; i < N; i++)     \
    for (int j = 0; j < N; j++)   \
      for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j]

#if defined HANDLER
__attribute__((interrupt)) void kernel(void *frame) { PRODUCT; }
#elif defined CATCH
void may_throw();
void kernel() { try { may_throw(); } catch (...) { PRODUCT; } }
#else
PLACE void kernel(void) { PRODUCT; }
#endif

#ifdef USER
void USER(void) { kernel(); }
#endif

#ifdef MAIN
#include <stdio.h>
ELEMENT a[N][N], b[N][N], c[N][N];
int main(void) {
  for (int i = 0; i < N * N; i++) a[i / N][i % N] = 1.0 / (1 + i % 13), b[i / N][i % N] = (i % 17 - 8) / 7.0;
  kernel();
  for (int i = 0; i < N; i++) printf("%a\n", c[i][i]);
}
#endif
