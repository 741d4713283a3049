// Rays against a list of spheres, with a small vector class.
#include "harness.h"
#include <algorithm>
#include <cmath>
#include <vector>

struct Vec {
  float x, y, z;
  Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; }
  float dot(const Vec &o) const { return x * o.x + y * o.y + z * o.z; }
};
struct Sphere { Vec centre; float radius; };

KERNEL void trace(const std::vector<Vec> &rays, Vec eye, const std::vector<Sphere> &scene, std::vector<float> &depth) {
  for (size_t r = 0; r < rays.size(); ++r) {
    float nearest = 1e30f;
    for (const Sphere &s : scene) {
      Vec to = s.centre - eye;
      float along = to.dot(rays[r]), gap = s.radius * s.radius - to.dot(to) + along * along;
      if (gap < 0) continue;
      float t = along - std::sqrt(gap);
      if (t > 0 && t < nearest) nearest = t;
    }
    depth[r] = nearest;
  }
}

int main() {
  auto unit = [] { return next_random() / 32768.f - 1; };
  std::vector<Vec> rays(opaque(300000));
  std::vector<Sphere> scene(opaque(300));
  std::vector<float> depth(rays.size());
  for (Vec &r : rays) r = {unit() / 2, unit() / 2, 0.9f};
  for (Sphere &s : scene) s = {{5 * unit(), 5 * unit(), 10 + unit()}, 0.3f};
  TIMED(trace(rays, {0, 0, 0}, scene, depth));
  print_hash(depth.data(), depth.size() * sizeof(float));
}
