// Where i is 0, the second statement reads the member that the first has just written.
#include <stdio.h>
#define N 300
struct point { float x, y; };
static struct point grid[N * N];

__attribute__((noinline)) void kernel(int n, struct point *p) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      p[i * n + j].x += p[j].y;
      p[i * n + j].y += p[j].x;
    }
}

int main(int argc, char **argv) {
  for (int i = 0; i < N * N; i++) grid[i] = (struct point){1, 10};
  kernel(N + 1 - argc, grid);
  printf("%g %g\n", grid[0].x, grid[0].y);
}
