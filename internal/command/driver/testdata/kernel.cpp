#include <cstddef>
#include <cstdio>

struct Matrix {
  std::size_t rows, cols;
  double *data;
  double &operator()(std::size_t i, std::size_t j) const { return data[i * cols + j]; }
};

extern "C" __attribute__((noinline)) void multiply(const Matrix &a, const Matrix &b, const Matrix &c) {
  for (std::size_t i = 0; i < c.rows; i++)
    for (std::size_t j = 0; j < c.cols; j++)
      for (std::size_t k = 0; k < a.cols; k++)
        c(i, j) += a(i, k) * b(k, j);
}

int main() {
  const std::size_t n = 160;
  Matrix a{n, n, new double[n * n]}, b{n, n, new double[n * n]}, c{n, n, new double[n * n]()};
  for (std::size_t i = 0; i < n * n; i++) {
    a.data[i] = i % 13 / 7.0;
    b.data[i] = i % 17 / 9.0;
  }
  multiply(a, b, c);
  for (std::size_t i = 0; i < n * n; i += 997)
    std::printf("%a\n", c.data[i]);
}
