// Modified Gram-Schmidt on the columns of a matrix in a struct.
#include "harness.h"
#include <math.h>

typedef struct { size_t rows, cols; double *data; } Matrix;
#define AT(m, i, j) (m)->data[(i) * (m)->cols + (j)]

KERNEL int orthogonalize(Matrix *a, Matrix *r) {
  for (size_t k = 0; k < a->cols; k++) {
    double norm = 0;
    for (size_t i = 0; i < a->rows; i++) norm += AT(a, i, k) * AT(a, i, k);
    if (norm == 0) return -1;
    AT(r, k, k) = sqrt(norm);
    for (size_t i = 0; i < a->rows; i++) AT(a, i, k) /= AT(r, k, k);
    for (size_t j = k + 1; j < a->cols; j++) {
      double dot = 0;
      for (size_t i = 0; i < a->rows; i++) dot += AT(a, i, k) * AT(a, i, j);
      AT(r, k, j) = dot;
      for (size_t i = 0; i < a->rows; i++) AT(a, i, j) -= dot * AT(a, i, k);
    }
  }
  return 0;
}

int main(void) {
  int m = opaque(700), n = opaque(500);
  Matrix a = {m, n, doubles(m * n)}, r = {n, n, doubles(n * n)};
  TIMED(orthogonalize(&a, &r));
  print_hash(a.data, m * n * sizeof(double));
}
