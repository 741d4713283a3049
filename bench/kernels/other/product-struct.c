// C += A^T B on matrices that are structs.
#include "harness.h"

typedef struct {
  int rows, cols;
  double *data;
} Matrix;

#define AT(m, i, j) (m)->data[(i) * (m)->cols + (j)]

KERNEL void kernel(Matrix *c, const Matrix *a, const Matrix *b) {
  for (int i = 0; i < c->rows; i++)
    for (int j = 0; j < c->cols; j++)
      for (int k = 0; k < a->rows; k++) AT(c, i, j) += AT(a, k, i) * AT(b, k, j);
}

void run(void) {
  int m = size(503), n = size(547), p = size(581);
  Matrix a = {p, m, doubles(p * m)}, b = {p, n, doubles(p * n)}, c = {m, n, doubles(m * n)};
  TIME(kernel(&c, &a, &b));
}
