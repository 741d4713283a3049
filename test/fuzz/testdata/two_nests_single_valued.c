// setting: {"LLVM":22,"Form":"light","FrontEnd":["-ffp-contract=on","-march=x86-64-v3"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-cache=2048,16384,65536"],"BackEnd":"-O0"}
#include "fuzz.h"

KERNEL void kernel0(i32 n, i32 m, i32 p, i32 w, u64 (*A)[w], u64 (*B)[w], u64 (*C)[w][w]) {
  i32 i0 = 0;
  i32 i1 = 0;
  i32 i2 = 0;
  i32 i3 = 0;
  i32 i4 = 0;
  i32 i5 = 0;
  i32 i6 = 0;
  i32 i7 = 0;
  i32 i8 = 0;
  for (i0 = 0; i0 < p; i0 += 1) {
    for (i1 = 0; i1 < i0; i1 += 1) {
      for (i2 = 0; i2 < i1; i2 += 1) {
        A[i0][i1] = (A[i0][i1] - A[i0][i2] * A[i2][i1]);
      }
      A[i0][i1] = (A[i0][i1] * 5 + (A[i1][i1] >> 1));
    }
    for (i3 = i0; i3 < p; i3 += 1) {
      for (i4 = 0; i4 <= i0 - 1; i4 += 1) {
        A[i0][i3] = (A[i0][i3] - A[i0][i4] * A[i4][i3]);
      }
    }
  }
  for (i7 = 0; i7 < p; i7 += 1) {
    for (i8 = 0; i8 < p; i8 += 1) {
      for (i5 = 0; i5 < n; i5 += 1) {
        for (i6 = 0; i6 < n; i6 += 1) {
          B[i6][i5] = (B[i6][i5] + (C[i7][i8][i5] * C[i8][i6][i7]));
        }
      }
    }
  }
}
static void call_kernel0(const i64 *s, void *const *a) { kernel0(s[0], s[1], s[2], s[3], a[0], a[1], a[2]); }

const struct program programs[] = {
  {call_kernel0, ""
   "1 1 1 2  3  0 0 1 1  0 8 1 0  0 8 0 1  3  0 0  1 0  2 0\n"
   "9 2 4 9  3  0 248 1 0  0 648 1 0  0 2592 1 1  3  0 0  1 0  2 0\n"
   "5 5 5 6  3  0 232 1 0  0 232 1 0  0 1384 1 1  3  0 0  1 0  2 0\n"
   "11 11 8 11  2  0 1640 1 0  0 7744 1 1  3  0 960  0 0  1 0\n"
   "11 4 9 14  3  0 968 1 0  0 1208 1 0  0 13752 1 1  3  0 0  1 0  2 0\n"
   "5 12 15 15  3  0 1800 1 0  0 520 1 0  0 27000 1 1  3  0 0  1 0  2 0\n"
   "11 11 11 11  3  0 968 1 0  0 968 1 0  0 10648 1 1  3  0 0  1 0  2 0\n"
   "15 15 15 15  3  0 1800 1 0  0 1800 1 0  0 27000 1 1  3  0 0  1 0  2 0\n"
   "13 16 13 13  3  0 1352 1 0  0 1352 1 0  0 17576 1 1  3  0 0  1 0  2 0\n"},
};
