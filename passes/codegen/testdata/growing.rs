// Results that are pushed or collected, and loops in which LLVM has to reload the rows of nested vectors.
use std::hint::black_box;
use std::panic::{catch_unwind, AssertUnwindSafe};

#[inline(never)]
fn pushed_windows(signal: &[f64], taps: &[f64]) -> Vec<f64> {
    let mut out = vec![];
    for window in signal.windows(taps.len()) {
        out.push(window.iter().zip(taps).map(|(x, y)| x * y).sum());
    }
    out
}

#[inline(never)]
fn flattened_rows(a: &[f64], b: &[f64], n: usize) -> Vec<f64> {
    a.chunks_exact(n).flat_map(|x| b.chunks_exact(n).map(move |w| x.iter().zip(w).map(|(x, w)| x * w).sum())).collect()
}

#[inline(never)]
fn flattened_ranges(a: &[f64], b: &[f64], n: usize) -> Vec<f64> {
    (0..n).flat_map(|i| (0..n).map(move |j| (0..n).map(|k| a[i * n + k] * b[k * n + j]).sum())).collect()
}

#[inline(never)]
fn one_counter(a: &[f64], b: &[f64], n: usize) -> Vec<f64> {
    (0..n * n).map(|p| (0..n).map(|k| a[p / n * n + k] * b[k * n + p % n]).sum()).collect()
}

#[inline(never)]
fn pushed_until_panic(a: &[f64], n: usize, out: &mut Vec<f64>) {
    for i in 0..n {
        let mut sum = 0.0;
        for k in 0..100 + n / 1000 {
            sum += a[i + k];
        }
        out.push(sum);
    }
}

#[inline(never)]
fn nested_stencil(a: &Vec<Vec<f64>>, b: &mut Vec<Vec<f64>>, n: usize) {
    for i in 1..n - 1 {
        for j in 1..n - 1 {
            b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
        }
    }
}

#[inline(never)]
fn numbered_pixels(a: &[f64], out: &mut [f64], width: usize) {
    for (p, pixel) in out.iter_mut().enumerate() {
        let (x, y) = (p % width, p / width);
        if x > 0 && y > 0 {
            *pixel = a[p - 1] + a[p - width] * y as f64;
        }
    }
}

fn show(v: &Vec<f64>) {
    println!("{} {} {}", v.len(), v.capacity(), v.iter().fold(0.0, |sum, x| sum * 0.999 + x));
}

fn main() {
    let n: usize = black_box(151);
    let a: Vec<f64> = (0..n * n).map(|i| (i * 37 % 607) as f64 / 607.0).collect();
    show(&pushed_windows(&a, &a[..n]));
    show(&flattened_rows(&a, &a[n..], n));
    show(&flattened_ranges(&a, &a, n));
    show(&one_counter(&a, &a, n));
    assert!(catch_unwind(|| flattened_ranges(&a[..n * n / 2], &a, n)).is_err());
    let mut out = Vec::new();
    assert!(catch_unwind(AssertUnwindSafe(|| pushed_until_panic(&a[..3000], black_box(5000), &mut out))).is_err());
    show(&out);
    let mut pixels = vec![1.0; n * n - 7];
    numbered_pixels(&a, &mut pixels, n);
    show(&pixels);
    let rows: Vec<Vec<f64>> = a.chunks(n).map(<[f64]>::to_vec).collect();
    let mut others = rows.clone();
    nested_stencil(&rows, &mut others, n);
    show(&others.concat());
}
