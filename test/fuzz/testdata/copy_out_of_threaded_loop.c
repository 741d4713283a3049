// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-cache=2048,16384,65536","-parallel-force"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, double (*A), double (*D)[72]) {
  i32 i0 = 0;
  i32 i1 = 0;
  i32 i2 = 0;
  for (i0 = 0; i0 < p; i0 += 1) {
    A[i1] = (double)0;
    for (i2 = 0; i2 <= p - 1; i2 += 1) {
      A[i1] = (A[i1] + (D[i0][i2] * (double)3));
    }
  }
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[0], a[3]); }

const struct program programs[] = {
  {call_kernel0, ""
   "1 1 1 2  5  2 8 1 0  1 0 1 1  1 0 0 1  2 8 0 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "1 -1 1 4  5  2 8 1 0  1 0 1 1  1 0 0 1  2 8 1 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "63 3 3 3  5  2 8 0 0  1 0 0 1  1 0 1 1  2 1176 0 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "15 19 6 9  4  2 2936 0 0  1 0 1 1  1 0 0 1  1 0 1 1  5  0 0  1 0  2 0  0 8  3 0\n"
   "17 17 17 17  5  2 8 0 0  1 0 0 1  1 0 1 1  2 9352 0 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "65 25 11 11  5  2 8 1 0  1 0 1 1  1 0 1 1  2 5848 0 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "23 12 23 26  5  2 8 1 0  1 0 1 1  1 0 0 1  2 12856 1 1  1 0 0 1  5  0 0  1 0  2 0  3 0  4 0\n"
   "65 15 47 47  4  2 26872 1 0  1 0 0 1  1 0 1 1  1 0 1 1  5  0 0  1 0  2 0  0 0  3 0\n"
   "49 65 65 65  5  2 8 1 0  1 0 1 1  1 0 1 1  2 37384 0 1  1 0 1 1  5  0 0  1 0  2 0  3 0  4 0\n"},
};
