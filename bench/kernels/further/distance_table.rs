// All distances between points that are chunks of a slice.
use std::hint::black_box;
use std::time::Instant;

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()
}

#[inline(never)]
fn table(points: &[f64], dims: usize, out: &mut [f64]) {
    let n = points.len() / dims;
    for (row, a) in out.chunks_mut(n).zip(points.chunks(dims)) {
        for (cell, b) in row.iter_mut().zip(points.chunks(dims)) {
            *cell = distance(a, b);
        }
    }
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let (n, dims) = black_box((1800, 96));
    let (points, mut out) = (values(n * dims, 7919), vec![0.0; n * n]);
    let start = Instant::now();
    table(&points, dims, &mut out);
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
