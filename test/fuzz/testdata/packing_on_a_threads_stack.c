// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-cache=2048,16384,65536","-parallel-force"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(u32 n, u32 m, u32 p, u32 w, u32 (*A)[w][w], u32 (*B)[w][w]) {
  u32 i0 = 0;
  u32 i1 = 0;
  u32 i2 = 0;
  u32 i3 = 0;
  for (i0 = 0; i0 < p; i0 += 1) {
    for (i1 = 0; i1 < m; i1 += 1) {
      for (i3 = 0; i3 < i1 + 1; i3 += 1) {
        for (i2 = 0; i2 < m; i2 += 1) {
          A[i2][i1][i0] = (A[i2][i1][i0] + B[i3][i1][i0]);
        }
      }
    }
  }
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[0], a[1]); }

const struct program programs[] = {
  {call_kernel0, ""
   "12 8 2 11  3  0 3704 1 0  0 3704 1 1  0 0 1 1  3  0 0  1 0  2 0\n"
   "6 2 4 4  3  0 96 1 0  0 96 0 1  0 0 1 1  3  0 0  1 0  2 0\n"
   "1 1 0 2  3  0 0 0 1  0 0 0 1  0 0 1 1  3  0 0  1 0  2 0\n"
   "17 17 17 20  2  0 26952 0 0  0 0 1 1  3  0 0  0 4  1 0\n"
   "7 17 17 17  3  0 19652 0 0  0 19652 1 1  0 0 1 1  3  0 0  1 0  2 0\n"
   "12 12 12 12  3  0 6912 0 0  0 6912 1 1  0 0 0 1  3  0 0  1 0  2 0\n"
   "17 17 17 17  3  0 19652 0 0  0 19652 0 1  0 0 0 1  3  0 0  1 0  2 0\n"
   "6 12 13 16  3  0 12020 1 0  0 12020 1 1  0 0 0 1  3  0 0  1 0  2 0\n"
   "16 15 15 16  3  0 15292 1 0  0 15292 1 1  0 0 1 1  3  0 0  1 0  2 0\n"},
};
