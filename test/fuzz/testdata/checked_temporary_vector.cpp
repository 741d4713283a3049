// setting: {"Language":".cpp","LLVM":22,"FrontEnd":["-ffp-contract=off"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-self-check"],"BackEnd":"-O2"}
#include "fuzz.hpp"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, i32 q, i32 z, Vector<f64> &a3) {
  {
    auto a0 = Vector<f64> (n * n);
    for (i32 k0 = 0; k0 < m; k0 += 1) {
      for (i32 k1 = 0; k1 < n; k1 += 1) {
        a0[k0*n + k1] = (f64)3;
      }
    }
    for (i32 k3 = 0; k3 < n; k3 += 1) {
      for (i32 k2 = 0; k2 < m; k2 += 1) {
        a3[k2*n + k3] = (a0[k2*n + k3] + a0[k2*n + k3]);
      }
    }
  }
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  i32 n, m, p, w, q, z;
  n = sizes[0];
  m = sizes[1];
  p = sizes[2];
  w = sizes[3];
  q = sizes[4];
  z = sizes[5];
  Vector<f64> a3;
  load(a3, v[3]);
  try {
    kernel0(n, m, p, w, q, z, a3);
  } catch (...) {
    keep_integer(1);
  }
  keep(a3, v[3]);
}

// input: 1 1 1 1 1 1 0  4  2 0 1 0  2 0 1 1  2 0 0 1  2 0 1 0  4  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 8 1 1 1 0
// input: 7 3 0 4 2 1 0  4  2 0 0 0  2 0 1 1  2 0 0 1  2 0 1 0  4  0 0 392 7 7 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 392 7 7 1 3
// input: 13 6 4 2 4 1 0  4  2 0 1 0  2 0 1 1  2 0 1 1  2 0 1 0  4  0 0 1352 13 13 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 1352 13 13 1 0
// input: 11 11 24 4 8 1 1  4  2 0 0 0  2 0 0 1  2 0 1 1  2 0 1 0  4  0 0 968 11 11 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 968 11 11 1 0
// input: 5 5 33 1 8 1 0  4  2 0 1 0  2 0 1 1  2 0 1 1  2 0 0 0  4  0 0 200 5 5 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 200 5 5 1 0
// input: 24 24 24 2 5 1 0  4  2 0 0 0  2 0 1 1  2 0 1 1  2 0 0 0  4  0 0 4608 24 24 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 4608 24 24 1 0
// input: 193 127 127 1 1 1 0  4  2 0 1 0  2 0 0 1  2 0 1 1  2 0 1 0  4  0 0 297992 193 193 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 297992 193 193 1 0
// input: 193 127 127 1 1 1 2  4  2 0 0 0  2 0 1 1  2 0 0 1  2 0 1 0  4  0 0 297992 193 193 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 297992 193 193 1 3
