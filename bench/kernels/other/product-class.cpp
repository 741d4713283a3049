// C = A B through a matrix class.
#include "harness.h"

class Matrix {
public:
  Matrix(size_t rows, size_t cols) : rows_(rows), cols_(cols), data_(static_cast<double *>(doubles(rows * cols))) {}
  size_t rows() const { return rows_; }
  size_t cols() const { return cols_; }
  double &operator()(size_t i, size_t j) { return data_[i * cols_ + j]; }
  double operator()(size_t i, size_t j) const { return data_[i * cols_ + j]; }

private:
  size_t rows_, cols_;
  double *data_;
};

KERNEL void kernel(Matrix &c, const Matrix &a, const Matrix &b) {
  for (size_t i = 0; i < a.rows(); i++)
    for (size_t j = 0; j < b.cols(); j++) {
      c(i, j) = 0;
      for (size_t k = 0; k < a.cols(); k++) c(i, j) += a(i, k) * b(k, j);
    }
}

void run() {
  size_t m = size(653), n = size(701), p = size(683);
  Matrix a(m, p), b(p, n), c(m, n);
  TIME(kernel(c, a, b));
}
