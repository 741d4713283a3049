// Gradient descent for logistic regression on rows that are vectors.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>
#include <numeric>

using Row = std::vector<double>;

KERNEL void descend(const std::vector<Row> &x, const Row &y, Row &w, double rate) {
  Row gradient(w.size(), 0.0);
  for (size_t i = 0; i < x.size(); i++) {
    double z = std::inner_product(w.begin(), w.end(), x[i].begin(), 0.0);
    double error = 1 / (1 + std::exp(-z)) - y[i];
    for (size_t j = 0; j < w.size(); j++) gradient[j] += error * x[i][j];
  }
  for (size_t j = 0; j < w.size(); j++) w[j] -= rate * gradient[j] / x.size();
}

int main() {
  int n = opaque(2000), d = opaque(200);
  std::vector<Row> x(n, Row(d));
  Row y(n), w(d);
  for (auto &row : x)
    for (double &v : row) v = next_random() / 65536.0 - 0.5;
  for (double &v : y) v = next_random() % 2;
  TIMED(for (int r = 0; r < 500; r++) descend(x, y, w, 0.1));
  print_hash(w.data(), d * sizeof(double));
}
