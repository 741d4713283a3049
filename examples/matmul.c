/* A matrix product, written the obvious way.
   Usage: matmul FILE. Prints the time that the product took and writes its bytes to FILE. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void multiply(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s FILE\n", argv[0]);
    return 2;
  }
  const int n = 1000;
  const size_t count = (size_t)n * n;
  double *a = malloc(count * sizeof *a);
  double *b = malloc(count * sizeof *b);
  double *c = malloc(count * sizeof *c);
  if (!a || !b || !c) {
    perror("malloc");
    return 1;
  }
  for (size_t i = 0; i < count; i++) {
    a[i] = rand() / (double)RAND_MAX;
    b[i] = rand() / (double)RAND_MAX;
  }

  clock_t start = clock();
  multiply(n, a, b, c);
  printf("%.3f s\n", (double)(clock() - start) / CLOCKS_PER_SEC);

  FILE *out = fopen(argv[1], "wb");
  if (!out || fwrite(c, sizeof *c, count, out) != count || fclose(out) != 0) {
    perror(argv[1]);
    return 1;
  }
  free(a), free(b), free(c);
  return 0;
}
