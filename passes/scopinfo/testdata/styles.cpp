#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#define KERNEL extern "C" __attribute__((noinline))
using Vector = std::vector<double>;

// model indexed 3
KERNEL void indexed(int n, Vector &c, const Vector &a, const Vector &b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// model checked 2
KERNEL void checked(std::size_t n, Vector &c, const Vector &a) {
  for (std::size_t i = 0; i < n; i++)
    for (std::size_t j = 0; j < n; j++)
      c.at(i * n + j) += a.at(j * n + i);
}

// model sized 2
KERNEL void sized(Vector &c, const Vector &a) {
  for (std::size_t i = 0; i < c.size(); i++)
    for (std::size_t j = 0; j < a.size(); j++)
      c[i] = 0.5 * c[i] + a[j];
}

// model ranged 2
KERNEL void ranged(Vector &c, const Vector &a) {
  for (double &x : c)
    for (double y : a)
      x = 0.5 * x + y;
}

// model spans 2
KERNEL void spans(std::span<double> c, std::span<const double> a, std::size_t n) {
  for (std::size_t i = 0; i < n; i++) {
    auto row = a.subspan(i * n, n);
    for (double x : row)
      c[i] += x;
  }
}

// model algorithms 2
KERNEL void algorithms(std::size_t n, Vector &c, const Vector &a, const Vector &b) {
  for (std::size_t i = 0; i < n; i++) {
    auto row = a.begin() + i * n;
    c[i] = std::inner_product(row, row + n, b.begin(), 0.0);
  }
}

template <class T> class Grid {
public:
  Grid(int rows, int columns) : rows(rows), columns(columns), cells(rows * columns, 1) {}
  T &operator()(int i, int j) {
    if (i < 0 || i >= rows || j < 0 || j >= columns)
      throw std::out_of_range("Grid");
    return cells[i * columns + j];
  }
  int rows, columns;
  std::vector<T> cells;
};

// model throwing 2
KERNEL __attribute__((flatten)) void throwing(Grid<int> &g, int reach) {
  for (int i = 1; i < g.rows; i++)
    for (int j = 0; j < reach; j++)
      g(i, j) = (g(i, j) + g(i - 1, j) * 3 + j) % 1000;
}

// model nested_arrays 2
KERNEL void nested_arrays(int n, std::array<std::array<double, 12>, 12> &a) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++)
      a[i][j] += std::max(a[i - 1][j], 2.0);
}

// model complex_sum 2
KERNEL void complex_sum(int n, std::complex<double> *c, const std::complex<double> *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c[j] += a[i * n + j] * 0.5;
}

// model vector_rows 3
KERNEL void vector_rows(std::vector<Vector> &c, const std::vector<Vector> &a, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * a[k][j];
}

template <class Values> __attribute__((optnone)) void show(const Values &values) {
  double sum = 0;
  for (auto x : values)
    sum = 0.75 * sum + x;
  std::printf("%a\n", sum);
}

__attribute__((optnone)) int main() {
  for (int n : {11, 1, 0}) {
    Vector a(n * n + 1), b(a), c(a);
    std::iota(a.begin(), a.end(), 0.3), std::iota(b.begin(), b.end(), -7.1);
    indexed(n, c, a, b), checked(n, c, a), sized(c, b), ranged(c, a), spans(c, a, n), algorithms(n, c, a, b), show(c);
    for (int reach : {n, n + 1}) {
      Grid<int> g(n, n);
      try {
        throwing(g, reach);
      } catch (const std::out_of_range &) {
        std::puts("out of range");
      }
      show(g.cells);
    }
    try {
      checked(n + 1, c, a);
    } catch (const std::out_of_range &) {
      show(c);
    }
    std::array<std::array<double, 12>, 12> square{};
    nested_arrays(n, square), show(square[10]);
    std::vector<std::complex<double>> z(n * n + 1, {1.5, 0.3}), w(z);
    complex_sum(n, z.data(), w.data()), show(Vector{z[0].real(), z[n / 2].imag()});
    std::vector<Vector> rows(n + 1, a), others(n + 1, b);
    vector_rows(rows, others, n), show(rows[n / 2]);
    vector_rows(rows, rows, n), show(rows[n / 2]);
  }
}
