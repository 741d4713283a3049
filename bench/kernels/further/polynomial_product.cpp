// The product of two polynomials, and an autocorrelation, on vectors.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

KERNEL std::vector<double> multiply(const std::vector<double> &a, const std::vector<double> &b) {
  std::vector<double> c(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = 0; j < b.size(); ++j) c[i + j] += a[i] * b[j];
  return c;
}

KERNEL std::vector<double> correlate(const std::vector<double> &x, size_t lags) {
  std::vector<double> r;
  for (size_t lag = 0; lag < lags; ++lag) {
    double sum = 0;
    for (size_t i = lag; i < x.size(); ++i) sum += x[i] * x[i - lag];
    r.push_back(sum);
  }
  return r;
}

int main() {
  std::vector<double> a(opaque(15000)), b(opaque(15000)), r;
  for (double &x : a) x = next_random() / 65536.0;
  for (double &x : b) x = next_random() / 65536.0;
  TIMED(r = correlate(multiply(a, b), opaque(4000)));
  print_hash(r.data(), r.size() * sizeof(double));
}
