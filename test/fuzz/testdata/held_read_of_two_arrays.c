// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=off","-march=x86-64-v3","-fno-strict-aliasing"],"Passes":null,"Flags":null,"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i64 n, i64 m, i64 p, i64 w, float *B, float *C, float *D) {
  i64 i0 = 0;
  i64 i1 = 0;
  i64 i2 = 0;
  i64 i3 = 0;
  float s0 = 1;
  for (i0 = 0; i0 < m; i0 += 1) {
    for (i1 = 0; i1 < m; i1 += 1) {
      for (i2 = 0; i2 < m; i2 += 1) {
        s0 = B[i2*w + i1];
        C[i2] = s0;
        B[(i2 + 1)*w + i1] = (float)3;
      }
      for (i3 = 0; i3 < p; i3 += 1) {
        D[(i3*w + i1)*w + i0] = (float)3;
      }
    }
  }
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[1], a[2], a[3]); }

const struct program programs[] = {
  {call_kernel0, ""
   "1 1 1 2  6  1 0 1 1  1 12 1 0  1 4 1 0  1 4 1 0  1 0 1 1  1 0 0 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"
   "-1 1 3 4  6  1 0 0 1  1 20 1 0  1 4 0 0  1 132 1 0  1 0 1 1  1 0 1 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"
   "5 5 5 6  6  1 0 0 1  1 140 0 0  1 20 0 0  1 692 1 0  1 0 1 1  1 0 0 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"
   "17 19 37 19  5  1 0 1 1  1 53432 0 0  1 76 1 0  1 0 1 1  1 0 1 1  6  0 0  1 0  2 0  1 4  3 0  4 0\n"
   "4 4 15 7  6  1 0 1 1  1 128 1 0  1 16 1 0  1 2844 1 0  1 0 0 1  1 0 1 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"
   "37 5 7 5  6  1 0 0 1  1 120 1 0  1 20 1 0  1 700 1 0  1 0 1 1  1 0 1 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"
   "12 25 8 28  6  1 0 1 1  1 2900 0 0  1 100 1 0  1 24740 1 0  1 0 0 1  1 0 1 1  6  0 0  1 0  2 0  3 0  4 0  5 0\n"},
};
