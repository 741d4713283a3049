#include "harness.h"
#include <algorithm>
#include <complex>
#include <stdexcept>
#include <string>
#include <vector>

#define C extern "C" KERNEL

struct Matrix {
  size_t rows, columns;
  double *cells;
  KERNEL double &operator()(size_t i, size_t j) const {
    if (i >= rows || j >= columns) throw std::out_of_range(std::to_string(i) + ", " + std::to_string(j));
    return cells[i * columns + j];
  }
};

// model checked 3
C long checked(size_t depth, const Matrix &c, const Matrix &a) try {
  for (size_t i = 0; i < c.rows; i++)
    for (size_t j = 0; j < c.rows; j++)
      for (size_t k = 0; k < depth; k++)
        c(i, j) += a(i, k) * a(j, k);
  return 0;
} catch (const std::out_of_range &e) {
  return std::stol(std::string(e.what()).substr(3));
}

// model least 2
C void least(int n, int m, unsigned *d) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m; j++)
      d[i * m + j] = std::min({d[(i - 1) * m + j] + 9, d[i * m + j - 1] + 7, d[i * m + j]});
}

using Rows = std::vector<std::vector<double>>;

// model sized 2
C void sized(Rows &a, const double *x) {
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < a[i].size(); j++)
      a[i][j] += x[i] * x[j];
}

// model ranged 2
C void ranged(const Rows &a, double *sums) {
  for (auto &row : a) {
    for (double x : row) *sums += x;
    sums++;
  }
}

// model filtered 2
C void filtered(int n, int m, std::complex<float> *y, const std::complex<float> *x) {
  for (int i = 0; i < n; i++) {
    std::complex<float> sum = 0;
    for (int k = 0; k < m; k++) sum += x[i + k] * std::conj(x[k]);
    y[i] = sum;
  }
}

int main() {
  EACH_SIZE {
    for (size_t depth : {m, m + 1}) SHOW(checked(depth, {size_t(n), size_t(n), D}, {size_t(n), size_t(m), E}));
    RUN(least(n, m, Y));
    std::complex<float> x[40];
    for (int i = 0; i < 40; i++) x[i] = {float(D[i]), float(E[i])};
    RUN(filtered(n, m, (std::complex<float> *)X, x));
    // The last row is first as long as the others, then longer, then shorter.
    Rows a(n, std::vector<double>(m, 0.5));
    for (int extra : {0, 3, -4}) {
      if (n > 0 && m + extra >= 0) a.back().resize(m + extra, 2);
      sized(a, E);
      RUN(ranged(a, D));
    }
  }
}
