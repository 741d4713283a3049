// Dynamic time warping on a full table of nested vectors.
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn warp(a: &[f64], b: &[f64]) -> f64 {
    let mut cost = vec![vec![f64::INFINITY; b.len() + 1]; a.len() + 1];
    cost[0][0] = 0.0;
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            cost[i][j] = (a[i - 1] - b[j - 1]).abs() + cost[i - 1][j].min(cost[i][j - 1]).min(cost[i - 1][j - 1]);
        }
    }
    cost[a.len()][b.len()]
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let n = black_box(120);
    let series: Vec<Vec<f64>> = (1..3000).map(|s| values(n, 17 * s)).collect();
    let start = Instant::now();
    let out: Vec<f64> = series.iter().map(|s| warp(s, &series[40])).collect();
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
