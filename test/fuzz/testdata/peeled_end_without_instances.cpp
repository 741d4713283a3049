// setting: {"Language":".cpp","LLVM":22,"FrontEnd":["-ffp-contract=off","-march=native"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
#include "fuzz.hpp"

i64 kernel0_n, kernel0_m, kernel0_p, kernel0_w, kernel0_q, kernel0_z;
KERNEL void kernel0(i16 *a0, i16 *a1) {
  u64 s2 = (u64)3;
  #pragma omp for collapse(2) schedule(monotonic: dynamic, 40 * kernel0_q)
  for (i64 k2 = 0; k2 < kernel0_n; k2 += 1) {
    for (i64 k3 = 0; k3 < kernel0_m; k3 += 1) {
      s2 = (u64)0;
      for (i64 k0 = 0 - 1; k0 <= 1; k0 += 1) {
        for (i64 k1 = 0 - 1; k1 < 2; k1 += 1) {
          if (k0 != 0) {
            if (k3 + k1 >= 0) {
              if (k3 + k1 < kernel0_m) {
                if (k2 + k0 >= 0) {
                  if (k2 + k0 < kernel0_n) {
                    s2 = (s2 + (u64)(a0[(k2 + k0)*kernel0_m + (k3 + k1)]));
                  }
                }
              }
            }
          } else {
            if (k1 != 0) {
              if (k3 + k1 >= 0) {
                if (k3 + k1 < kernel0_m) {
                  if (k2 + k0 >= 0) {
                    if (k2 + k0 < kernel0_n) {
                      s2 = (s2 + (u64)(a0[(k2 + k0)*kernel0_m + (k3 + k1)]));
                    }
                  }
                }
              }
            }
          }
        }
      }
      a1[k2*kernel0_m + k3] = (i16)s2;
    }
  }
  keep_integer(s2);
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  kernel0_n = sizes[0];
  kernel0_m = sizes[1];
  kernel0_p = sizes[2];
  kernel0_w = sizes[3];
  kernel0_q = sizes[4];
  kernel0_z = sizes[5];
  i16 *a0;
  a0 = (i16 *)v[0].data;
  i16 *a1;
  a1 = (i16 *)v[1].data;
  try {
    kernel0(a0, a1);
  } catch (...) {
    keep_integer(1);
  }
}

// input: 3 24 2 1 5 1 0  2  0 144 1 1  0 144 1 0  2  0 0 144 3 24 1 0  1 0 144 3 24 1 0
// input: 0 13 2 1 4 1 0  2  0 0 1 1  0 0 0 1  2  0 0 0 0 13 1 0  1 0 0 0 13 1 0
// input: 3 1 0 1 8 1 0  2  0 6 0 1  0 6 1 0  2  0 0 6 3 1 1 0  1 0 6 3 1 1 0
// input: 25 6 48 2 1 1 0  1  0 598 1 0  2  0 0 300 25 6 1 0  0 298 300 25 6 1 0
// input: 31 31 31 4 4 1 2  2  0 1922 0 1  0 1922 1 0  2  0 0 1922 31 31 1 0  1 0 1922 31 31 1 0
// input: 19 13 31 2 8 1 0  2  0 494 1 1  0 494 0 0  2  0 0 494 19 13 1 1  1 0 494 19 13 1 0
// input: 17 33 47 1 8 1 0  2  0 1122 1 1  0 1122 1 0  2  0 0 1122 17 33 1 0  1 0 1122 17 33 1 0
// input: 72 72 72 1 4 1 0  2  0 10368 0 1  0 10368 1 0  2  0 0 10368 72 72 1 0  1 0 10368 72 72 1 0
// input: 72 72 72 1 4 1 0  1  0 20734 1 0  2  0 10366 10368 72 72 1 0  0 0 10368 72 72 1 0
