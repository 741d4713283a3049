// setting: {"Language":".rs","LLVM":22,"FrontEnd":["-Ctarget-cpu=native"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
#![no_main]
include!("fuzz.rs");

struct kernel0_context {
  a0: Matrix<f32>,
  a1: Matrix<f32>,
  a2: Matrix<f32>,
}
#[inline(never)]
fn kernel0<'a>(ctx: &mut kernel0_context, n: usize, m: usize, p: usize, w: usize, q: usize, z: usize) {
  let mut s0 = 1f32;
  for k1 in 0usize..m {
    s0 = 1f32;
    for k3 in (0usize..3).step_by(2) {
      s0 = (s0 - (ctx.a1[(max(0, min(0 + 2*0, n)), max(0, min(k3 + 2*k1, m)))] / ctx.a2[(k3, 0)]));
    }
    ctx.a0[(0, k1)] = s0;
  }
}
#[no_mangle]
unsafe extern "C" fn call_kernel0(sizes: &[i64; 6], v: *const View) {
  let n = sizes[0] as usize;
  let m = sizes[1] as usize;
  let p = sizes[2] as usize;
  let w = sizes[3] as usize;
  let q = sizes[4] as usize;
  let z = sizes[5] as usize;
  let a0 = (*v.add(0)).matrix();
  let a1 = (*v.add(1)).matrix();
  let a2 = (*v.add(2)).matrix();
  let ctx = &mut kernel0_context { a0, a1, a2 };
  attempt(&mut || {
    kernel0(ctx, n, m, p, w, q, z);
  });
  (*v.add(0)).keep_matrix(&ctx.a0);
  (*v.add(1)).keep_matrix(&ctx.a1);
  (*v.add(2)).keep_matrix(&ctx.a2);
}

// input: 0 31 13 1 4 1 0  3  1 0 1 0  1 0 0 1  1 0 1 1  3  0 0 496 4 31 1 0  1 0 512 4 32 1 0  2 0 48 3 4 1 0
// input: 47 8 0 2 8 1 0  3  1 0 1 0  1 0 1 1  1 0 1 1  3  0 0 256 8 8 1 0  1 0 288 8 9 1 0  2 0 96 3 8 1 1
// input: 19 3 0 5 4 1 0  3  1 0 1 0  1 0 1 1  1 0 0 1  3  0 0 48 4 3 1 2  1 0 64 4 4 1 0  2 0 48 3 4 1 0
// input: 32 32 32 4 1 1 0  3  1 0 0 0  1 0 1 1  1 0 1 1  3  0 0 128 1 32 1 0  1 0 132 1 33 1 0  2 0 12 3 1 1 3
// input: 11 23 63 2 5 1 2  3  1 0 1 0  1 0 1 1  1 0 1 1  3  0 0 460 5 23 1 0  1 0 480 5 24 1 0  2 0 60 3 5 1 2
// input: 7 7 48 1 2 1 0  3  1 0 1 0  1 0 0 1  1 0 1 1  3  0 0 48 2 6 1 0  1 0 32 1 8 1 1  2 0 24 3 2 1 0
// input: 7 48 47 2 4 1 0  3  1 0 1 0  1 0 0 1  1 0 0 1  3  0 0 768 4 48 1 0  1 0 784 4 49 1 0  2 0 48 3 4 1 1
// input: 511 600 600 1 4 1 0  3  1 0 1 0  1 0 1 1  1 0 1 1  3  0 0 9600 4 600 1 3  1 0 9616 4 601 1 3  2 0 48 3 4 1 0
// input: 511 600 600 2 4 1 0  3  1 0 1 0  1 0 0 1  1 0 1 1  3  0 0 9600 4 600 1 0  1 0 9616 4 601 1 0  2 0 48 3 4 1 0
