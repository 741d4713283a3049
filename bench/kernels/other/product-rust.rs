//! C += A B on slices with bounds checks.
#[path = "../../harness/harness.rs"]
mod harness;
use harness::{doubles, size, timed};

#[no_mangle]
#[inline(never)]
pub fn kernel(m: usize, n: usize, p: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..m {
        for j in 0..n {
            let mut sum = c[i * n + j];
            for k in 0..p {
                sum += a[i * p + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

#[no_mangle]
pub extern "C" fn run() {
    let (m, n, p) = (size(653), size(701), size(683));
    let (a, b, c) = (doubles(m * p), doubles(p * n), doubles(m * n));
    timed(|| kernel(m, n, p, a, b, c));
}
