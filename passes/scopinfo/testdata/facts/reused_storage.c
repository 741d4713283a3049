// Storage from malloc is written as double and as long in one nest, which is legal whatever !tbaa says.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) void fill(long n, double *d, long *l) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) {
      d[i * n + j] = 1.0;
      l[j * n + i] = 2;
    }
}

int main(void) {
  long n = 1000, two = 2, wrong = 0;
  char *p = malloc(n * n * 8);
  fill(n, (double *)p, (long *)p);
  // The long comes last below the diagonal, and the double above it.
  for (long row = 0; row < n; row++)
    for (long column = 0; column < n; column++)
      if (row != column)
        wrong += (memcmp(p + (row * n + column) * 8, &two, 8) == 0) != (column < row);
  printf("%ld\n", wrong);
}
