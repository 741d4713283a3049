// A filter over windows of a slice, collected into a new Vec.
use std::hint::black_box;
use std::time::Instant;

#[inline(never)]
fn filter(signal: &[f64], taps: &[f64]) -> Vec<f64> {
    signal.windows(taps.len()).map(|w| w.iter().zip(taps).map(|(x, t)| x * t).sum()).collect()
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let (signal, taps) = black_box((values(1_000_000, 7919), values(255, 4001)));
    let start = Instant::now();
    let out = filter(&signal, &taps);
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
