// setting: {"Language":".cpp","LLVM":14,"FrontEnd":["-ffp-contract=off","-march=native"],"Passes":["scops","schedule<force>","codegen"],"Flags":null,"BackEnd":"-O2"}
#include "fuzz.hpp"

typedef struct {
  f64 *a0;
  f64 *a2;
} kernel0_context;
KERNEL void kernel0(kernel0_context *ctx, i32 n, i32 m, i32 p, i32 w, i32 q, i32 z) {
  for (i32 k1 = 0; k1 < p; k1 += 1) {
    std::swap(ctx->a0, ctx->a2);
  }
}
extern "C" HARNESS void call_kernel0(const i64 *sizes, const struct view *v) {
  kernel0_context ctx[1];
  i32 n, m, p, w, q, z;
  n = sizes[0];
  m = sizes[1];
  p = sizes[2];
  w = sizes[3];
  q = sizes[4];
  z = sizes[5];
  ctx->a0 = (f64 *)v[0].data;
  ctx->a2 = (f64 *)v[2].data;
  try {
    kernel0(ctx, n, m, p, w, q, z);
  } catch (...) {
    keep_integer(1);
  }
}

// input: 0 64 1 2 2 1 0  3  2 8 1 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 65 16 13 4 1 1 0  3  2 8 1 1  2 0 1 1  2 8 0 1  3  0 0 8 1 1 1 2  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 23 23 23 4 3 1 0  3  2 8 0 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 19 13 16 2 4 1 0  3  2 8 1 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 9 19 23 2 1 1 2  3  2 8 1 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 7 32 25 1 3 1 0  3  2 8 0 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 2  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 25 4 64 1 3 1 0  3  2 8 1 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 511 600 600 1 4 1 0  3  2 8 0 1  2 0 1 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
// input: 511 600 600 2 4 1 2  3  2 8 0 1  2 0 0 1  2 8 1 1  3  0 0 8 1 1 1 0  1 0 0 0 0 0 0  2 0 8 1 1 1 0
