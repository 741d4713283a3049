// Results that are appended to vectors, and loops in which LLVM has to reload sizes and pointers.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <stdexcept>
#include <vector>

#define KERNEL __attribute__((noinline))
using Row = std::vector<double>;
using Matrix = std::vector<Row>;

KERNEL Row pushed_sums(const Matrix &w, const Row &x) {
  Row out;
  for (size_t j = 0; j < w.size(); j++) {
    double sum = 0;
    for (size_t i = 0; i < x.size(); i++) sum += w[j][i] * x[i];
    out.push_back(sum);
  }
  return out;
}

KERNEL void inserted_sums(const Matrix &w, const Row &x, Row &out) {
  std::transform(w.begin(), w.end(), std::back_inserter(out), [&](const Row &r) { return std::inner_product(r.begin(), r.end(), x.begin(), 0.0); });
}

// The input may be the output, so that it moves and grows as the loop runs.
KERNEL void filtered(const Row &x, size_t taps, size_t count, Row &out) {
  for (size_t i = 0; i < count; i++) {
    double sum = 0;
    for (size_t k = 0; k < taps; k++) sum += x.at(i + k) * 0.01;
    out.push_back(sum);
  }
}

struct Image {
  int width, height, channels;
  uint8_t *bytes;
};

KERNEL void halved(Image *image) {
  for (int x = 0; x < image->width; x++) image->bytes[x] /= 2;
}

KERNEL void inverted(const Image *from, Image *to) {
  for (int y = 0; y < from->height; y++)
    for (int x = 0; x < from->width; x++)
      for (int c = 0; c < from->channels; c++) {
        int at = (y * from->width + x) * from->channels + c;
        to->bytes[at] = 255 - from->bytes[at];
      }
}

KERNEL void neighbours(const std::vector<std::vector<char>> &a, std::vector<std::vector<char>> &b, int n) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      int count = 0;
      for (int u = -1; u <= 1; u++)
        for (int v = -1; v <= 1; v++) {
          if (!u && !v) continue;
          if (y + u >= 0 && y + u < n && x + v >= 0 && x + v < n) count += a[y + u][x + v];
        }
      b[y][x] = count == 3;
    }
}

template <class T> void print(const std::vector<T> &v) {
  double sum = 0;
  for (T x : v) sum = sum * 0.999 + x;
  printf("%zu %zu %a\n", v.size(), v.capacity(), sum);
}

int main(int argc, char **) {
  const int n = 300 + argc;
  Matrix w(n, Row(n));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) w[i][j] = (i * 31 + j * 7) % 101 / 101.0;
  print(pushed_sums(w, w[3]));
  Row out(5), same = w[1];
  inserted_sums(w, w[4], out);
  print(out);
  filtered(w[2], 100, 200, out);
  print(out);
  filtered(same, 100, 2000, same);
  print(same);
  try {
    filtered(w[2], 100, 250, out);
  } catch (const std::out_of_range &) {
    print(out);
  }

  std::vector<uint8_t> bytes(n * n * 5), others(bytes);
  std::iota(bytes.begin(), bytes.end(), 0);
  Image line = {n * n, 1, 1, bytes.data()};
  halved(&line);
  // Here a store does change the width.
  Image itself = {8, 1, 1, nullptr};
  itself.bytes = reinterpret_cast<uint8_t *>(&itself);
  halved(&itself);
  printf("%d\n", itself.width);
  for (int channels = 1; channels <= 5; channels++) {
    Image from = {n, n, channels, bytes.data()}, to = {n, n, channels, others.data()};
    inverted(&from, &to);
    print(others);
  }
  std::vector<std::vector<char>> a(n, std::vector<char>(n)), b(a);
  for (int i = 0; i < n * n; i++) a[i / n][i % n] = i % 7 < 3;
  neighbours(a, b, n);
  print(b[0]), print(b[9]);
}
