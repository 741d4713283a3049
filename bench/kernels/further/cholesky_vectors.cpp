// A Cholesky factorization on a vector of vectors that throws on a bad pivot.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>
#include <stdexcept>

using Matrix = std::vector<std::vector<double>>;

KERNEL Matrix cholesky(const Matrix &a) {
  const size_t n = a.size();
  Matrix l(n, std::vector<double>(n));
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j <= i; j++) {
      double sum = a[i][j];
      for (size_t k = 0; k < j; k++) sum -= l[i][k] * l[j][k];
      if (i != j) {
        l[i][j] = sum / l[j][j];
      } else {
        if (sum <= 0) throw std::domain_error("not positive definite");
        l[i][i] = std::sqrt(sum);
      }
    }
  return l;
}

int main() {
  int n = opaque(1100);
  Matrix a(n, std::vector<double>(n)), l;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) a[i][j] = next_random() / 65536.0 + (i == j) * n;
  TIMED(l = cholesky(a));
  print_hash(l.back().data(), n * sizeof(double));
}
