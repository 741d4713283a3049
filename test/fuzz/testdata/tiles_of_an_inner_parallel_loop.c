// setting: {"LLVM":19,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3","-fno-strict-aliasing"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-parallel"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, i32 q, i32 z, f32 *a0) {
  for (i32 k2 = 0; k2 < m; k2 += 1) {
    for (i32 k0 = k2 + 1; k0 < m; k0 += 1) {
      a0[k0*w + 0] = a0[k2*w + 0];
    }
  }
}
void call_kernel0(const i64 *sizes, const struct view *v) {
  i32 n, m, p, w, q, z;
  n = sizes[0];
  m = sizes[1];
  p = sizes[2];
  w = sizes[3];
  q = sizes[4];
  z = sizes[5];
  f32 *a0;
  a0 = (f32 *)v[0].data;
  kernel0(n, m, p, w, q, z, a0);
}

// input: 32 0 1 1 4 1 0  1  1 0 1 1  1  0 0 4 1 1 1 1
// input: 25 7 64 1 4 7 0  1  1 28 1 0  1  0 0 28 7 1 1 0
// input: 1 1 32 2 3 1 0  1  1 0 1 1  1  0 0 8 1 2 1 0
// input: 4 19 33 1 8 19 0  1  1 76 1 0  1  0 0 76 19 1 1 1
// input: 65 65 65 1 3 65 2  1  1 260 1 0  1  0 0 260 65 1 1 2
// input: 4 32 17 1 5 32 0  1  1 128 1 0  1  0 0 128 32 1 1 0
// input: 5 5 5 4 5 5 0  1  1 68 1 0  1  0 0 80 5 4 1 0
// input: 64 63 64 2 8 63 0  1  1 500 0 0  1  0 0 504 63 2 1 3
// input: 64 63 64 3 8 63 0  1  1 748 1 0  1  0 0 756 63 3 1 2
