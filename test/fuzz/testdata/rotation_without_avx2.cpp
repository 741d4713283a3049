// setting: {"Language":".cpp","LLVM":22,"FrontEnd":["-ffp-contract=off","-fno-math-errno","-fopenmp=libomp"],"Passes":["scops","schedule<force>","codegen"],"Flags":["-cpus=own"],"BackEnd":"-O2"}
#include "fuzz.hpp"
typedef struct { u32 m0; u32 m1; } record_u32_u32;

static record_u32_u32 kernel0_a0[72][72];
static record_u32_u32 kernel0_a1[72][72];
static record_u32_u32 kernel0_a3[72][72];
__attribute__((annotate("polly-go plan 1; sink L1; vectorize L1 8")))
KERNEL void kernel0(u64 n, u64 m, u64 p, u64 w, u64 q, u64 z) {
  u32 s0 = (u32)1;
  for (u64 k1 = 0; k1 < m; k1 += 1) {
    kernel0_a1[0][k1].m1 = (kernel0_a0[0 + 1][k1].m0 + kernel0_a0[0][k1 + 1].m0);
    s0 = (u32)__builtin_popcountl(kernel0_a0[0][k1].m1);
    kernel0_a1[0][k1].m0 = (kernel0_a0[0 + 1][k1 + 1].m1 >> ((u32)3 & 7));
    kernel0_a1[0][k1].m1 = (s0 ^ kernel0_a0[0][k1 + 2].m0);
    kernel0_a3[0][k1].m1 = (kernel0_a3[0][k1].m1 + ((s0 * (u32)3) + s0));
    kernel0_a3[0][k1].m1 = (u32)__builtin_rotateleft32(s0, kernel0_a0[0 + 1][k1 + 2].m1);
    kernel0_a3[0][k1].m0 = std::max<u32>(kernel0_a3[0][k1].m0, (s0 - s0));
    kernel0_a3[0][k1].m0 = (kernel0_a0[0][k1].m0 < s0 ? s0 : (u32)7);
  }
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  u64 n, m, p, w, q, z;
  n = sizes[0];
  m = sizes[1];
  p = sizes[2];
  w = sizes[3];
  q = sizes[4];
  z = sizes[5];
  randomize(&v[0], kernel0_a0, sizeof kernel0_a0);
  randomize(&v[1], kernel0_a1, sizeof kernel0_a1);
  randomize(&v[3], kernel0_a3, sizeof kernel0_a3);
  try {
    kernel0(n, m, p, w, q, z);
  } catch (...) {
    keep_integer(1);
  }
  keep_array(&v[0], kernel0_a0, sizeof kernel0_a0);
  keep_array(&v[1], kernel0_a1, sizeof kernel0_a1);
  keep_array(&v[3], kernel0_a3, sizeof kernel0_a3);
}

// input: 1 31 13 1 4 1 0  4  0 0 1 1  0 0 1 0  0 0 1 1  0 0 0 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 47 0 4 2 4 1 0  4  0 0 1 1  0 0 0 1  0 0 1 1  0 0 1 1  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 0 1 64 2 1 1 0  4  0 0 1 1  0 0 1 0  0 0 1 1  0 0 1 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 32 13 25 3 4 1 0  4  0 0 1 1  0 0 1 0  0 0 1 1  0 0 1 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 47 65 11 4 5 1 2  4  0 0 1 1  0 0 1 0  0 0 1 1  0 0 1 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 32 32 32 1 1 1 0  4  0 0 1 1  0 0 1 0  0 0 0 1  0 0 1 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 0  2 0 0 0 0 0 0  3 0 41472 72 72 1 0
// input: 5 5 5 2 5 1 0  4  0 0 0 1  0 0 0 0  0 0 0 1  0 0 1 0  4  0 0 41472 72 72 1 0  1 0 41472 72 72 1 1  2 0 0 0 0 0 0  3 0 41472 72 72 1 1
