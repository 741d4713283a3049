use std::hint::black_box;

// model nested 3
#[no_mangle]
#[inline(never)]
fn nested(n: usize, c: &mut Vec<Vec<f64>>, a: &Vec<Vec<f64>>) {
    for i in 0..n {
        for j in 0..n {
            for k in 0..n {
                c[i][j] += a[i][k] * a[k][j];
            }
        }
    }
}

// model row_sums 2
#[no_mangle]
#[inline(never)]
fn row_sums(sums: &mut [f64], a: &[Vec<f64>]) {
    for (sum, row) in sums.iter_mut().zip(a) {
        for x in row {
            *sum += x;
        }
    }
}

// model flat 2
#[no_mangle]
#[inline(never)]
fn flat(n: usize, c: &mut [f64], a: &[f64]) {
    for k in 0..c.len() {
        c[k] += a[k / n] * a[k % n];
    }
}

fn main() {
    std::panic::set_hook(Box::new(|_| ()));
    for (n, last) in black_box([(13, 13), (13, 15), (13, 12), (1, 1), (0, 0)]) {
        let row = |i: usize| (0..if i + 1 == n { last } else { n }).map(|j| (i * 7 + j) as f64 / 3.0).collect();
        let a: Vec<Vec<f64>> = (0..n).map(row).collect();
        let mut c = a.clone();
        let failed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| nested(n, &mut c, &a))).is_err();
        let mut sums = vec![0.0; n];
        row_sums(&mut sums, &c);
        let mut outer = vec![1.0; (n * n).saturating_sub(last % 3)];
        flat(n, &mut outer, &sums);
        println!("{failed} {sums:?} {}", outer.iter().sum::<f64>());
    }
}
