// setting: {"Language":".cpp","LLVM":22,"FrontEnd":["-ffp-contract=off","-fopenmp=libomp"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
#include "fuzz.hpp"

i64 kernel0_n, kernel0_m, kernel0_p, kernel0_w, kernel0_q, kernel0_z;
f64 *kernel0_a1;
KERNEL void kernel0() {
  for (i64 k4 = 0; k4 <= kernel0_q - 1; k4 += 1) {
    {
      f64 a0[kernel0_n * ((620 - kernel0_p))];
      __builtin_memset(a0, 0, sizeof(f64) * kernel0_n * ((620 - kernel0_p)));
      for (i64 k0 = 0; k0 < kernel0_m; k0 += 1) {
        a0[k0*((620 - kernel0_p)) + 0] = (a0[k0*((620 - kernel0_p)) + 0] + (f64)3);
      }
      for (i64 k3 = 0; k3 < (620 - kernel0_p); k3 += 1) {
        for (i64 k2 = 0; k2 < kernel0_m; k2 += 1) {
          kernel0_a1[k2*kernel0_w + k3] = (a0[k2*((620 - kernel0_p)) + k3] * a0[k2*((620 - kernel0_p)) + k3]);
        }
      }
    }
  }
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  kernel0_n = sizes[0];
  kernel0_m = sizes[1];
  kernel0_p = sizes[2];
  kernel0_w = sizes[3];
  kernel0_q = sizes[4];
  kernel0_z = sizes[5];
  kernel0_a1 = (f64 *)v[1].data;
  try {
    kernel0();
  } catch (...) {
    keep_integer(1);
  }
}

// input: 19 19 601 22 3 19 0  3  2 0 1 0  2 3344 1 0  2 0 1 1  3  0 0 2888 19 19 1 0  1 0 3344 19 22 1 0  2 0 0 0 0 0 0
// input: 17 17 555 66 3 17 0  3  2 0 0 0  2 8976 1 0  2 0 0 1  3  0 0 8840 17 65 1 0  1 0 8976 17 66 1 0  2 0 0 0 0 0 0
// input: 19 8 613 7 2 8 2  3  2 0 1 0  2 448 1 0  2 0 1 1  3  0 0 1064 19 7 1 0  1 0 448 8 7 1 0  2 0 0 0 0 0 0
// input: 16 8 601 19 3 8 0  3  2 0 0 0  2 1216 1 0  2 0 1 1  3  0 0 2432 16 19 1 1  1 0 1216 8 19 1 0  2 0 0 0 0 0 0
// input: 5 5 615 8 3 5 0  3  2 0 1 0  2 320 1 0  2 0 0 1  3  0 0 200 5 5 1 0  1 0 320 5 8 1 0  2 0 0 0 0 0 0
// input: 193 160 460 160 4 160 0  3  2 0 0 0  2 204800 1 0  2 0 1 1  3  0 0 247040 193 160 1 0  1 0 204800 160 160 1 0  2 0 0 0 0 0 0
// input: 193 160 460 321 4 160 0  3  2 0 1 0  2 410880 1 0  2 0 0 1  3  0 0 247040 193 160 1 2  1 0 410880 160 321 1 0  2 0 0 0 0 0 0
