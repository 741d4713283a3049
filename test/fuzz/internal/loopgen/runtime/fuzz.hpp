// The containers of generated C++ programs.
#include <algorithm>
#include <numeric>
#include <vector>

#include "fuzz.h"

#define HARNESS __attribute__((noinline, optnone))

struct Failure {
  i64 row, column;
};

template <class T> using Vector = std::vector<T>;
template <class T> using Rows = std::vector<std::vector<T>>;

template <class T> struct Matrix {
  u64 rows = 0, columns = 0;
  std::vector<T> data;

  Matrix() = default;
  Matrix(u64 rows, u64 columns) : rows(rows), columns(columns), data(rows * columns) {}
  T &operator()(u64 i, u64 j) {
    if (i >= rows || j >= columns) throw Failure{(i64)i, (i64)j};
    return data[i * columns + j];
  }
};

template <class T> void clear(Vector<T> &a) { std::fill(a.begin(), a.end(), T()); }
template <class T> void clear(Matrix<T> &a) { clear(a.data); }
template <class T> void clear(Rows<T> &a) {
  for (auto &row : a) clear(row);
}

template <class T> HARNESS void load(Vector<T> &a, const view &v, i64 length = -1) {
  a = Vector<T>(length < 0 ? v.bytes / sizeof(T) : length);
  randomize(&v, a.data(), a.size() * sizeof(T));
}
template <class T> HARNESS void load(Matrix<T> &a, const view &v) {
  a.rows = v.extents[0], a.columns = v.extents[1];
  load(a.data, v);
}
template <class T> HARNESS void load(Rows<T> &a, const view &v) {
  a = Rows<T>(v.extents[0]);
  i64 odd_row = (MAX(v.odd, -v.odd) - 1) * (v.extents[0] - 1) / 2, change = (v.odd > 0) - (v.odd < 0);
  for (i64 i = 0; i < v.extents[0]; i++) load(a[i], v, MAX(0, v.extents[1] + (i == odd_row) * change));
}

template <class T> HARNESS void keep(Vector<T> &a, const view &v) { keep_array(&v, a.data(), a.size() * sizeof(T)); }
template <class T> HARNESS void keep(Matrix<T> &a, const view &v) { keep(a.data, v); }
template <class T> HARNESS void keep(Rows<T> &a, const view &v) {
  for (auto &row : a) keep(row, v);
}
