// A covariance matrix from rows of samples, by columns.
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn covariance(data: &[Vec<f64>]) -> Vec<f64> {
    let (n, d) = (data.len(), data[0].len());
    let mean: Vec<f64> = (0..d).map(|j| data.iter().map(|row| row[j]).sum::<f64>() / n as f64).collect();
    let mut out = vec![0.0; d * d];
    for i in 0..d {
        for j in i..d {
            let mut sum = 0.0;
            for row in data {
                sum += (row[i] - mean[i]) * (row[j] - mean[j]);
            }
            out[i * d + j] = sum / (n - 1) as f64;
            out[j * d + i] = out[i * d + j];
        }
    }
    out
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let (n, d) = black_box((1500, 400));
    let data: Vec<Vec<f64>> = (0..n).map(|s| values(d, 13 * s + 1)).collect();
    let start = Instant::now();
    let out = covariance(&data);
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
