// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v4"],"Passes":["scops","simplify","schedule<force>","codegen"],"Flags":["-parallel"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, u64 (*restrict A)[72], u32 (*restrict B)[72], u32 (*restrict C)[72]) {
  i32 i0 = 0;
  i32 i1 = 0;
  i32 i2 = 0;
  u64 s2 = 3;
  for (i0 = 0; i0 <= m - 1; i0 += 1) {
    for (i1 = 0; i1 <= m - 1; i1 += 1) {
      s2 = (u64)-1;
      for (i2 = 0; i2 < p; i2 += 1) {
        s2 = (s2 * (((u64)C[i0 + i2][i1 + i2] * (u64)B[i2 + 1][i1]) | 1));
      }
      A[i1][i0] = s2;
    }
  }
  keep_integer(s2);
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[0], a[1], a[2]); }

const struct program programs[] = {
  {call_kernel0, ""
   "0 0 0 4  5  0 0 0 1  0 0 1 1  0 0 1 1  0 0 1 1  0 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "11 -1 12 1  5  0 0 0 1  0 0 1 1  0 0 1 1  0 0 0 1  0 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "1 0 48 4  5  0 0 1 1  0 0 1 1  0 0 1 1  0 0 1 1  0 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "5 5 5 9  5  0 2344 0 0  0 1172 1 1  0 2340 1 1  0 0 1 1  0 0 1 1  5  0 0  1 -288  2 0  3 0  4 0\n"
   "13 17 4 23  5  0 9352 1 0  0 932 1 1  0 5552 0 1  0 0 1 1  0 0 1 1  5  0 0  1 -288  2 0  3 0  4 0\n"
   "13 13 5 18  5  0 7016 1 0  0 1204 0 1  0 4676 1 1  0 0 1 1  0 0 0 1  5  0 0  1 -288  2 0  3 0  4 0\n"
   "19 48 24 71  5  0 27456 0 0  0 6816 1 1  0 20444 1 1  0 0 1 1  0 0 1 1  5  0 0  1 -288  2 0  3 0  4 0\n"
   "49 13 16 28  5  0 7016 1 0  0 4372 0 1  0 7888 1 1  0 0 1 1  0 0 1 1  5  0 0  1 -288  2 0  3 0  4 0\n"},
};
