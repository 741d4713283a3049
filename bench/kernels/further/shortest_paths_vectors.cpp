// Floyd-Warshall on a vector of vectors, with a test for unreachable nodes.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

constexpr int unreachable = 1 << 29;

KERNEL void relax(std::vector<std::vector<int>> &d) {
  const int n = d.size();
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        if (d[i][k] < unreachable && d[k][j] < unreachable) d[i][j] = std::min(d[i][j], d[i][k] + d[k][j]);
}

int main() {
  int n = opaque(600);
  std::vector<std::vector<int>> d(n, std::vector<int>(n));
  for (auto &row : d)
    for (int &x : row) x = next_random() % 8 ? unreachable : next_random() % 1000;
  TIMED(relax(d));
  print_hash(d[n / 2].data(), n * sizeof(int));
}
