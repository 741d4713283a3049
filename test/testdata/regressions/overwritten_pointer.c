/* The base pointer looks invariant, but the nest overwrites the cell that it is loaded from. */
#include "../cases/check.h"

static int first[40], second[40];
static int *cells[40], *apart = first;

__attribute__((noinline)) void kernel(int n, int **base, int **table, int *replacement) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) (*base)[j] += i;
    table[i] = replacement;
  }
}

int main(void) {
  int **bases[] = {&apart, &cells[0], &cells[17], &cells[36]};
  EACH(k, bases) {
    EACH(c, cells) cells[c] = first;
    kernel(37, bases[k], cells, second);
    hash_bytes(ALL(first)), hash_bytes(ALL(second));
    report("base %zu", k);
  }
}
