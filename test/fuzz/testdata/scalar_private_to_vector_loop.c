// setting: {"LLVM":19,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3"],"Passes":["scops","simplify","optree","delicm","schedule<force>","codegen"],"Flags":["-cache=1024,4096,16384","-parallel"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(u32 n, u32 m, u32 p, u32 w, u32 *A, u32 *B) {
  u32 i0 = 0;
  u32 i1 = 0;
  u32 i2 = 0;
  u32 s0 = 1;
  for (i0 = 0; i0 < p; i0 += 1) {
    for (i1 = 0; i1 < m; i1 += 1) {
      s0 = B[i0*w + i1];
      for (i2 = 0; i2 < i0; i2 += 1) {
        s0 = (s0 - A[i0*w + i2] * B[i2*w + i1]);
      }
      B[i0*w + i1] = s0;
      B[i0*w + i1] = (B[i0*w + i1] * 5 + (A[i0*w + i0] >> 1));
    }
  }
}
void call_kernel0(const i64 *s, const struct view *a) { kernel0(s[0], s[1], s[2], s[3], a[0].data, a[1].data); }

// input: 32 3 1 3 1 0 0  2  0 4 1 1  0 12 1 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 1 1 1 2 1 0 0  2  0 4 1 1  0 4 0 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 32 48 0 4 1 0 0  2  0 0 1 1  0 0 1 1  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 24 37 15 37 1 0 0  2  0 2132 1 1  0 2220 1 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 19 8 5 9 1 0 0  2  0 164 0 1  0 176 1 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 13 17 25 28 1 0 0  2  0 2788 0 1  0 2756 1 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 37 5 31 31 1 0 0  2  0 3844 1 1  0 3740 1 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
// input: 15 15 15 15 1 0 0  1  0 900 1 0  2  0 0 0 0 0 0 0  0 0 0 0 0 0 0
// input: 47 48 49 49 1 0 0  2  0 9604 1 1  0 9600 0 0  2  0 0 0 0 0 0 0  1 0 0 0 0 0 0
