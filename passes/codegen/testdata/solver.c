// Lines that are solved in blocks, in scratch arrays that the caller can see.
#include <stdio.h>

#define KERNEL __attribute__((noinline))
#define BLOCK(r, c) for (int r = 0; r < B; r++) for (int c = 0; c < B; c++)
enum { B = 4, N = 48 };

static double u[N][N][N][B], rhs[N][N][N][B], lhs[N][B][B], work[B][B];

KERNEL void solve_lines(int n) {
  for (int k = 1; k < n - 1; k++)
    for (int j = 1; j < n - 1; j++) {
      for (int i = 0; i < n; i++) BLOCK(r, c) lhs[i][r][c] = u[k][j][i][r] * u[k][j][i][c] / 9 + (r == c);
      for (int i = 1; i < n; i++) {
        BLOCK(r, c) work[r][c] = lhs[i][r][c] / (4 + lhs[i - 1][c][c] * lhs[i - 1][r][r]);
        BLOCK(r, c) rhs[k][j][i][r] -= work[r][c] * rhs[k][j][i - 1][c];
        BLOCK(r, c) lhs[i][r][c] = work[r][c] - work[r][0] * work[0][c] / 3;
      }
      for (int i = n - 2; i >= 0; i--) BLOCK(r, c) rhs[k][j][i][r] -= lhs[i][r][c] * rhs[k][j][i + 1][c];
    }
}

static void show(const void *data, int bytes) {
  unsigned hash = 0;
  for (int i = 0; i < bytes; i++) hash = hash * 31 + ((const unsigned char *)data)[i];
  printf("%x\n", hash);
}

int main(void) {
  for (int i = 0; i < N * N * N * B; i++) u[i / B / N / N][i / B / N % N][i / B % N][i % B] = i * 37 % 101 / 101.;
  for (int i = 0; i < N * N * N * B; i++) rhs[i / B / N / N][i / B / N % N][i / B % N][i % B] = i % 13 / 7.;
  // Whole vectors of lines, some left over, and too few.
  volatile int sizes[] = {N - 2, N - 5, N, 4};
  for (int s = 0; s < 4; s++) {
    solve_lines(sizes[s]);
    show(rhs, sizeof rhs), show(lhs, sizeof lhs), show(work, sizeof work);
  }
}
