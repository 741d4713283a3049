mod size;

#[no_mangle]
#[inline(never)]
pub fn multiply_again(n: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..n {
        for j in 0..n {
            for k in 0..n {
                c[i * n + j] -= a[k * n + i] * b[k * n + j];
            }
        }
    }
}

fn main() {
    let n = size::SIZE;
    let a: Vec<f64> = (0..n * n).map(|i| (i % 13) as f64 / 7.0).collect();
    let b: Vec<f64> = (0..n * n).map(|i| (i % 17) as f64 / 9.0).collect();
    let mut c = vec![0.0; n * n];
    kernels::multiply(n, &a, &b, &mut c);
    multiply_again(n, &a, &b, &mut c);
    let hash = c.iter().fold(0u64, |h, x| (h ^ x.to_bits() ^ h >> 32).wrapping_mul(1099511628211));
    println!("size {} hash {:x}", n, hash);
}
