// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=off","-march=x86-64-v3"],"Passes":["scops","codegen"],"Flags":null,"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w) {
  i32 i0 = 0;
  i32 i1 = 0;
  for (i0 = 0; i0 < 3; i0 += 1) {
    for (i1 = 0; i1 < MIN(p, i0 + 8); i1 += 1) {
    }
  }
  keep_integer(i1);
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3]); }

const struct program programs[] = {
  {call_kernel0, ""
   "1 1 1 2  3  2 0 0 1  2 0 0 1  1 0 0 1  3  0 0  1 0  2 0\n"
   "1 23 37 4  3  2 0 1 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "3 13 2 4  3  2 0 0 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "19 19 25 1  3  2 0 1 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "37 49 8 1  3  2 0 1 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "24 5 48 4  3  2 0 0 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "19 8 9 1  3  2 0 1 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "8 24 5 2  3  2 0 1 1  2 0 1 1  1 0 1 1  3  0 0  1 0  2 0\n"
   "63 49 65 4  3  2 0 1 1  2 0 0 1  1 0 0 1  3  0 0  1 0  2 0\n"},
};
