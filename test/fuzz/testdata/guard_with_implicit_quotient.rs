// setting: {"Language":".rs","LLVM":22,"FrontEnd":["-Ctarget-cpu=native"],"Passes":["scops","codegen"],"Flags":null,"BackEnd":"-O2"}
#![no_main]
include!("fuzz.rs");

struct kernel0_context {
  a0: &'static mut [f64],
}
#[inline(never)]
fn kernel0<'a>(ctx: &mut kernel0_context, n: usize, m: usize, p: usize, w: usize, q: usize, z: usize) {
  for k3 in 0usize..q {
    for k2 in 0usize..2 {
      for k0 in 0usize..m {
        for k1 in (((k0 + k2) % 2)..n).step_by(2) {
          ctx.a0[(k0 + 1)*(n + 1) + (k1 + 1)] = 3f64;
        }
      }
    }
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
  let a0 = (*v.add(0)).slice_mut();
  let ctx = &mut kernel0_context { a0 };
  attempt(&mut || {
    kernel0(ctx, n, m, p, w, q, z);
  });
}

// input: 3 1 0 1 8 1 0  1  2 128 0 0  1  0 0 128 4 4 1 0
// input: 48 48 7 1 2 1 0  1  2 19208 1 0  1  0 0 19208 49 49 1 0
// input: 6 6 6 1 5 1 1  1  2 392 1 0  1  0 0 392 7 7 1 0
// input: 16 16 16 1 3 1 0  1  2 2312 1 0  1  0 0 2312 17 17 1 0
// input: 23 23 23 1 2 1 0  1  2 4608 1 0  1  0 0 4608 24 24 1 0
// input: 193 160 127 2 1 1 0  1  2 301088 1 0  1  0 0 301088 194 194 1 0
// input: 193 160 127 5 1 1 0  1  2 301088 1 0  1  0 0 301088 194 194 1 3
