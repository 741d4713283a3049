// setting: {"Language":".cpp","LLVM":22,"FrontEnd":["-ffp-contract=off","-march=native","-fopenmp=libomp"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
#include "fuzz.hpp"

static u32 kernel0_a0[72];
KERNEL void kernel0(i64 n, i64 m, i64 p, i64 w, i64 q, i64 z) {
  u32 s1 = (u32)2;
  for (i64 k4 = 0; k4 < n; k4 += 4) {
    for (i64 k0 = k4; k0 < MIN(k4 + 4, n); k0 += 1) {
      s1 = (u32)0;
      for (i64 k1 = 0; k1 < p; k1 += 1) {
        if (k1 + 2*k0 - 1 >= 0) {
          if (k1 + 2*k0 - 1 < n) {
            s1 = (s1 + kernel0_a0[k1 + 2*k0 - 1]);
          }
        }
      }
      kernel0_a0[k0] = s1;
    }
  }
  keep_integer(s1);
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  i64 n, m, p, w, q, z;
  n = sizes[0];
  m = sizes[1];
  p = sizes[2];
  w = sizes[3];
  q = sizes[4];
  z = sizes[5];
  randomize(&v[0], kernel0_a0, sizeof kernel0_a0);
  try {
    kernel0(n, m, p, w, q, z);
  } catch (...) {
    keep_integer(1);
  }
  keep_array(&v[0], kernel0_a0, sizeof kernel0_a0);
}

// input: 0 0 0 2 8 1 0  3  0 0 1 1  0 0 1 1  0 0 0 1  3  0 0 288 72 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 25 8 2 4 2 1 0  3  0 0 0 0  0 0 1 1  0 0 1 1  3  0 0 288 72 1 1 1  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 2 2 2 1 3 1 0  3  0 0 1 0  0 0 1 1  0 0 1 1  3  0 0 288 72 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 13 48 23 4 3 1 0  3  0 0 1 0  0 0 0 1  0 0 1 1  3  0 0 288 72 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 5 33 33 2 5 1 2  3  0 0 1 0  0 0 0 1  0 0 1 1  3  0 0 288 72 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 11 9 5 4 3 1 0  3  0 0 0 0  0 0 1 1  0 0 1 1  3  0 0 288 72 1 1 2  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 5 37 49 2 3 1 0  3  0 0 0 0  0 0 1 1  0 0 0 1  3  0 0 288 72 1 1 3  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 37 37 47 2 3 1 0  3  0 0 1 0  0 0 1 1  0 0 1 1  3  0 0 288 72 1 1 1  1 0 0 0 0 0 0  2 0 0 0 0 0 0
// input: 37 37 47 2 3 1 0  3  0 0 1 0  0 0 0 1  0 0 1 1  3  0 0 288 72 1 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0
