// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3"],"Passes":["scops","codegen"],"Flags":null,"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, double (*B), double (*D)) {
  i32 i0 = 0;
  i32 i1 = 0;
  for (i0 = 0; i0 < p; i0 += 1) {
    if ((i0 + 1) % 2 != 1) {
      for (i1 = 0; i1 < n; i1 += 1) {
        B[i0] = (double)3;
      }
    } else {
      D[i0] = (double)3;
    }
  }
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[1], a[3]); }

const struct program programs[] = {
  {call_kernel0, ""
   "13 -1 32 4  4  2 0 1 1  2 248 1 0  2 0 0 1  2 248 1 0  4  0 0  1 -8  2 0  3 0\n"
   "0 19 0 2  4  2 0 0 1  2 0 1 1  2 0 1 1  2 0 1 1  4  0 0  1 0  2 0  3 0\n"
   "1 24 63 2  4  2 0 1 1  2 488 1 0  2 0 1 1  2 504 0 0  4  0 0  1 -8  2 0  3 0\n"
   "5 8 49 4  3  2 0 1 1  2 392 1 0  2 0 1 1  4  0 0  1 0  2 0  1 0\n"
   "32 16 6 4  4  2 0 0 1  2 40 0 0  2 0 1 1  2 40 1 0  4  0 0  1 -8  2 0  3 0\n"
   "5 5 5 1  4  2 0 1 1  2 24 1 0  2 0 0 1  2 40 1 0  4  0 0  1 -8  2 0  3 0\n"
   "12 13 31 1  4  2 0 1 1  2 232 1 0  2 0 0 1  2 248 1 0  4  0 0  1 -8  2 0  3 0\n"
   "32 47 63 1  3  2 0 1 1  2 984 0 0  2 0 1 1  4  0 0  1 -8  2 0  1 480\n"
   "63 65 49 2  4  2 0 1 1  2 376 1 0  2 0 0 1  2 392 1 0  4  0 0  1 -8  2 0  3 0\n"},
};
