#include "size.h"
#include <stdio.h>
#include <string.h>

void multiply(int n, const double *a, const double *b, double *c);

static double a[SIZE * SIZE], b[SIZE * SIZE], c[SIZE * SIZE];

static double rand_unit(unsigned long long *state) {
  *state = *state * 6364136223846793005u + 1;
  return (*state >> 40) / 16777216.0 / 3;
}

int main(void) {
  unsigned long long hash = 1, bits;
  for (int i = 0; i < SIZE * SIZE; i++) {
    a[i] = rand_unit(&hash);
    b[i] = rand_unit(&hash);
  }
  multiply(SIZE, a, b, c);
  for (int i = 0; i < SIZE * SIZE; i++) {
    memcpy(&bits, &c[i], sizeof bits);
    hash = (hash ^ bits ^ hash >> 32) * 1099511628211u;
  }
  printf("size %d hash %llx\n", SIZE, hash);
  return 0;
}
