// setting: {"Language":".rs","LLVM":22,"FrontEnd":["-Ctarget-cpu=native"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
#![no_main]
include!("fuzz.rs");

struct kernel0_context {
  a0: &'static [usize],
}
#[inline(never)]
fn kernel0<'a>(ctx: &mut kernel0_context, n: i64, m: i64, p: i64, w: i64, q: i64, z: i64) {
  let mut s0 = 1usize;
  let mut s2 = 3usize;
  let mut s3 = 4i32;
  for k0 in (0i64..(620 - n)).step_by((4 as usize)) {
    for k1 in 0i64..=p - 1 {
      s0 = usize::wrapping_mul(ctx.a0[((k0*p + k1) as usize)], ctx.a0[((k0*p + k1) as usize)]);
      if s0 < s2 {
        s2 = s0;
        s3 = (k1 as i32);
      }
    }
  }
  unsafe { keep_integer(s0 as u64) };
  unsafe { keep_integer(s2 as u64) };
  unsafe { keep_integer(s3 as u64) };
}
#[no_mangle]
unsafe extern "C" fn call_kernel0(sizes: &[i64; 6], v: *const View) {
  let n = sizes[0] as i64;
  let m = sizes[1] as i64;
  let p = sizes[2] as i64;
  let w = sizes[3] as i64;
  let q = sizes[4] as i64;
  let z = sizes[5] as i64;
  let a0 = (*v.add(0)).slice();
  let ctx = &mut kernel0_context { a0 };
  attempt(&mut || {
    kernel0(ctx, n, m, p, w, q, z);
  });
}

// input: 619 12 15 1 8 1 0  1  0 120 0 1  1  0 0 120 1 15 1 0
// input: 596 3 16 2 4 1 0  1  0 3072 1 1  1  0 0 3072 24 16 1 0
// input: 619 24 37 3 3 1 0  1  0 296 1 1  1  0 0 296 1 37 1 0
// input: 611 15 4 2 5 1 0  1  0 288 1 1  1  0 0 288 9 4 1 0
// input: 588 4 13 4 4 1 1  1  0 3328 1 1  1  0 0 3328 32 13 1 2
// input: 589 37 49 1 4 1 0  1  0 12152 1 1  1  0 0 12152 31 49 1 0
// input: 608 49 19 2 4 1 0  1  0 1824 1 1  1  0 0 1824 12 19 1 0
// input: 427 160 127 2 4 1 0  1  0 196088 1 1  1  0 0 196088 193 127 1 0
// input: 427 160 127 1 4 1 2  1  0 196088 1 1  1  0 0 196088 193 127 1 0
