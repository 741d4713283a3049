// Recurrences in two dimensions, which run as waves.
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { N = 700 };

KERNEL void full_table(int n, int m, const char *a, const char *b, int d[][N + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      d[i][j] = MIN(MIN(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
}

KERNEL void either_branch(int n, int m, const char *a, const char *b, int d[][N + 1]) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++)
      if (a[i - 1] == b[j - 1])
        d[i][j] = d[i - 1][j - 1] + 1;
      else
        d[i][j] = MAX(d[i - 1][j], d[i][j - 1]);
}

KERNEL void swapped_rows(int n, int m, const char *a, const char *b, int *above, int *row) {
  for (int i = 1; i <= n; i++) {
    row[0] = i;
    for (int j = 1; j <= m; j++) row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
    int *old = above;
    above = row, row = old;
  }
}

KERNEL int best_score(int n, int m, const char *a, const char *b, int *h, int *gap) {
  int best = 0;
  for (int i = 1; i <= n; i++) {
    int diagonal = 0, left = 0;
    for (int j = 1; j <= m; j++) {
      int down = MAX(gap[j] - 1, h[j] - 3), along = MAX(left - 2, 0), match = diagonal + (a[i - 1] == b[j - 1] ? 2 : -1);
      int other = MAX(down, along);
      diagonal = h[j], gap[j] = down;
      h[j] = left = MAX(match, other);
      best = MAX(best, left);
    }
  }
  return best;
}

static int table[N + 1][N + 1];
static char text[2][N];

static void show(void) {
  unsigned hash = 0;
  for (int i = 0; i <= N; i++)
    for (int j = 0; j <= N; j++) hash = hash * 31 + table[i][j];
  printf("%x\n", hash);
}

int main(void) {
  for (int i = 0; i < 2 * N; i++) text[i / N][i % N] = "acgt"[i * i / 7 % 4];
  // Whole waves, rows left over, rows too short for one step, and nothing.
  volatile int sizes[][2] = {{640, N}, {N - 1, 613}, {N, 9}, {37, N}, {0, N}};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s][0], m = sizes[s][1];
    full_table(n, m, text[0], text[1], table), show();
    either_branch(n, m, text[0], text[1], table), show();
    swapped_rows(n, m, text[0], text[1], table[0], table[1]), show();
    printf("%d\n", best_score(n, m, text[0], text[1], table[2], table[3])), show();
  }
}
