// Vectors that are swapped in local variables, and a loop that skips its own element.
use std::hint::black_box;

#[inline(never)]
fn swapped_vectors(a: &[u8], b: &[u8]) -> u32 {
    let mut above: Vec<u32> = (0..=b.len() as u32).collect();
    let mut row = vec![0; b.len() + 1];
    for (i, x) in a.iter().enumerate() {
        row[0] = i as u32 + 1;
        for (j, y) in b.iter().enumerate() {
            row[j + 1] = (above[j + 1] + 1).min(row[j] + 1).min(above[j] + (x != y) as u32);
        }
        std::mem::swap(&mut above, &mut row);
    }
    above[b.len()]
}

#[inline(never)]
fn all_others(places: &[f64], pulls: &mut [f64]) {
    for (i, (own, pull)) in places.iter().zip(pulls).enumerate() {
        let mut sum = 0.0;
        for (j, other) in places.iter().enumerate() {
            if i == j {
                continue;
            }
            sum += 1.0 / (own - other);
        }
        *pull = sum;
    }
}

fn main() {
    let n: usize = black_box(601);
    let text = |period: usize| (0..n).map(|i| (i * i / period % 4) as u8).collect::<Vec<_>>();
    println!("{}", swapped_vectors(&text(7), &text(11)));
    let places: Vec<f64> = (0..n).map(|i| (i * 37 % 607) as f64).collect();
    let mut pulls = vec![0.0; n];
    all_others(&places, &mut pulls);
    println!("{pulls:?}");
}
