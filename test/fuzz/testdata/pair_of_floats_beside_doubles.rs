// setting: {"Language":".rs","LLVM":22,"FrontEnd":null,"Passes":["scops","codegen"],"Flags":["-cpus=x86-64-v2"],"BackEnd":"-O2"}
#![no_main]
include!("fuzz.rs");
#[derive(Clone, Copy, Default)] #[repr(C)] struct record_f64_f32_f32 { m0: f64, m1: f32, m2: f32 }

#[inline(never)]
fn kernel0<'a>(n: i32, m: i32, p: i32, w: i32, q: i32, z: i32, mut a0: &'a mut [record_f64_f32_f32], mut a3: &'a mut [record_f64_f32_f32]) {
  for k0 in 0i32..n {
    a3[((k0*q + 0) as usize)].m1 = (((a0[((k0*q + 0) as usize)].m0) as f32) / 3f32);
  }
}
#[no_mangle]
unsafe extern "C" fn call_kernel0(sizes: &[i64; 6], v: *const View) {
  let n = sizes[0] as i32;
  let m = sizes[1] as i32;
  let p = sizes[2] as i32;
  let w = sizes[3] as i32;
  let q = sizes[4] as i32;
  let z = sizes[5] as i32;
  let a0 = (*v.add(0)).slice_mut();
  let a3 = (*v.add(3)).slice_mut();
  attempt(&mut || {
    kernel0(n, m, p, w, q, z, &mut *a0, &mut *a3);
  });
}

// input: 0 25 2 2 5 1 0  4  1 0 0 0  1 0 1 0  1 0 1 0  1 0 1 0  4  0 0 0 0 5 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 0 0 5 1 0
// input: 31 3 27 2 4 1 0  4  1 1984 0 0  1 0 1 0  1 0 1 0  1 1984 1 0  4  0 0 1984 31 4 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 1984 31 4 1 0
// input: 2 11 67 2 4 1 0  4  1 128 0 0  1 0 1 0  1 0 1 0  1 128 0 0  4  0 0 128 2 4 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 128 2 4 1 2
// input: 9 19 6 2 2 1 0  4  1 288 1 0  1 0 1 0  1 0 0 0  1 288 1 0  4  0 0 288 9 2 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 288 9 2 1 0
// input: 37 47 13 1 4 1 2  4  1 2368 0 0  1 0 1 0  1 0 1 0  1 2368 1 0  4  0 0 2368 37 4 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 2368 37 4 1 0
// input: 97 5 10 4 8 1 0  4  1 10864 1 0  1 0 1 0  1 0 0 0  1 10864 0 0  4  0 0 10864 97 7 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 10864 97 7 1 0
// input: 12 12 14 2 5 1 0  4  1 960 1 0  1 0 1 0  1 0 1 0  1 960 1 0  4  0 0 960 12 5 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 960 12 5 1 0
// input: 600 511 513 4 2 1 0  4  1 19200 1 0  1 0 0 0  1 0 1 0  1 19200 1 0  4  0 0 19200 600 2 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 19200 600 2 1 0
// input: 600 511 513 4 2 1 0  4  1 19200 1 0  1 0 1 0  1 0 0 0  1 9600 1 0  4  0 0 19200 600 2 1 0  1 0 0 0 0 0 0  2 0 0 0 0 0 0  3 0 9600 600 1 1 0
