// All-pairs gravity on an array of structs.
#include "harness.h"
#include <math.h>

typedef struct { float x, y, z, mass, vx, vy, vz; } Body;

KERNEL void kick(Body *b, int n, float dt) {
  for (int i = 0; i < n; i++) {
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
      if (j == i) continue;
      float dx = b[j].x - b[i].x, dy = b[j].y - b[i].y, dz = b[j].z - b[i].z;
      float r = sqrtf(dx * dx + dy * dy + dz * dz + 1e-4f), f = b[j].mass / (r * r * r);
      ax += f * dx, ay += f * dy, az += f * dz;
    }
    b[i].vx += dt * ax, b[i].vy += dt * ay, b[i].vz += dt * az;
  }
}

int main(void) {
  int n = opaque(3000);
  Body *b = (Body *)floats(7 * n);
  TIMED(for (int r = 0; r < 8; r++) kick(b, n, 0.01f));
  print_hash(b, n * sizeof *b);
}
