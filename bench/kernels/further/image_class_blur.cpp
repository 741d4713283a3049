// A separable blur through an image class whose accessor clamps.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

class Image {
  int w_, h_;
  std::vector<float> pixels_;

public:
  Image(int w, int h) : w_(w), h_(h), pixels_(w * h) {}
  int width() const { return w_; }
  int height() const { return h_; }
  float &operator()(int x, int y) { return pixels_[y * w_ + x]; }
  float clamped(int x, int y) const { return pixels_[std::clamp(y, 0, h_ - 1) * w_ + std::clamp(x, 0, w_ - 1)]; }
};

KERNEL Image blur(const Image &in, const std::vector<float> &taps, int dx, int dy) {
  Image out(in.width(), in.height());
  const int radius = taps.size() / 2;
  for (int y = 0; y < in.height(); ++y)
    for (int x = 0; x < in.width(); ++x) {
      float sum = 0;
      for (int t = -radius; t <= radius; ++t) sum += taps[t + radius] * (dx ? in.clamped(x + t, y) : in.clamped(x, y + t));
      out(x, y) = sum;
    }
  return out;
}

int main() {
  int w = opaque(1280), h = opaque(720);
  Image image(w, h);
  std::vector<float> taps(opaque(15), 1 / 15.f);
  for (int i = 0; i < w * h; i++) image(i % w, i / w) = next_random() % 256;
  TIMED(for (int r = 0; r < 8; r++) image = blur(blur(image, taps, 1, 0), taps, 0, 1));
  print_hash(&image(0, 0), w * h * sizeof(float));
}
