// setting: {"Language":".rs","LLVM":22,"FrontEnd":null,"Passes":["scops","schedule<force>","codegen"],"Flags":["-cpus=x86-64-v2"],"BackEnd":"-O2"}
#![no_main]
include!("fuzz.rs");

#[inline(never)]
fn kernel0<'a>(n: i32, m: i32, p: i32, w: i32, q: i32, z: i32, mut a0: &'a [f32], mut a2: &'a mut [[f32; 72]]) {
  let mut s0 = 1f32;
  a2.fill([f32::default(); 72]);
  for k0 in 0i32..p {
    for k1 in 0i32..n {
      for k2 in 0i32..2 {
        let k4 = ((OFFSETS[(((k2 + 3) as i32) & 7) as usize]) as i32);
        let k3 = ((OFFSETS[((k2 as i32) & 7) as usize]) as i32);
        s0 = (a0[(((((k0 + k3) % p))*n + (((k1 + k4) % n))) as usize)] / 3f32);
      }
      a2[(k0 as usize)][(k1 as usize)] = s0;
    }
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
  let a0 = (*v.add(0)).slice();
  let a2 = (*v.add(2)).slice_mut();
  attempt(&mut || {
    kernel0(n, m, p, w, q, z, &*a0, &mut *a2);
  });
}

// input: 2 8 4 4 3 4 0  3  1 64 1 1  1 0 0 1  1 1152 0 0  3  0 0 64 8 2 1 0  1 0 0 0 0 0 0  2 0 1152 4 72 1 0
// input: 12 13 0 4 4 1 0  3  1 624 1 1  1 0 0 1  1 288 0 0  3  0 0 624 13 12 1 0  1 0 0 0 0 0 0  2 0 288 1 72 1 0
// input: 12 12 12 2 3 12 0  3  1 576 1 1  1 0 1 1  1 3456 1 0  3  0 0 576 12 12 1 0  1 0 0 0 0 0 0  2 0 3456 12 72 1 0
// input: 24 65 64 2 3 64 1  3  1 6240 0 1  1 0 1 1  1 18432 0 0  3  0 0 6240 65 24 1 3  1 0 0 0 0 0 0  2 0 18432 64 72 1 1
// input: 12 13 13 2 4 13 0  3  1 572 1 1  1 0 1 1  1 3744 1 0  3  0 0 572 13 11 1 0  1 0 0 0 0 0 0  2 0 3744 13 72 1 0
// input: 63 63 63 2 1 63 0  3  1 15876 1 1  1 0 1 1  1 18144 0 0  3  0 0 15876 63 63 1 0  1 0 0 0 0 0 0  2 0 18144 63 72 1 0
// input: 65 65 64 1 4 64 0  3  1 16900 1 1  1 0 0 1  1 18432 1 0  3  0 0 16900 65 65 1 2  1 0 0 0 0 0 0  2 0 18432 64 72 1 0
// input: 65 65 64 4 4 64 0  3  1 16900 0 1  1 0 1 1  1 18432 1 0  3  0 0 16900 65 65 1 0  1 0 0 0 0 0 0  2 0 18432 64 72 1 0
