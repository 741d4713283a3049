// A matrix product whose elements are pushed to a vector with room for them all.
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn product(a: &[f64], b: &[f64], n: usize) -> Vec<f64> {
    let mut c = Vec::with_capacity(n * n);
    for i in 0..n {
        for j in 0..n {
            c.push((0..n).map(|k| a[i * n + k] * b[k * n + j]).sum());
        }
    }
    c
}

// Here the vector has to grow now and then.
#[inline(never)]
fn column_sums(c: &[f64], n: usize) -> Vec<f64> {
    let mut sums = Vec::new();
    for j in 0..n {
        sums.push((0..n).map(|i| c[i * n + j]).sum());
    }
    sums
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let n = black_box(500);
    let (a, b) = (values(n * n, 7919), values(n * n, 31));
    let start = Instant::now();
    let out = column_sums(&product(&a, &b, n), n);
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
