use std::hint::black_box;

// model indexed 3
#[no_mangle]
#[inline(never)]
pub fn indexed(n: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for i in 0..n {
        for k in 0..n {
            for j in 0..n {
                c[i * n + j] += a[i * n + k] * b[k * n + j];
            }
        }
    }
}

// model zipped 2
#[no_mangle]
#[inline(never)]
pub fn zipped(n: usize, c: &mut [f64], a: &[f64], x: &[f64]) {
    for (i, out) in c.iter_mut().take(n).enumerate() {
        *out += a[i * n..(i + 1) * n].iter().zip(x).map(|(p, q)| p * q).sum::<f64>();
    }
}

// model exact_chunks 3
#[no_mangle]
#[inline(never)]
pub fn exact_chunks(n: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for (c_row, a_row) in c.chunks_exact_mut(n).zip(a.chunks_exact(n)) {
        for (x, b_row) in a_row.iter().zip(b.chunks_exact(n)) {
            for (out, y) in c_row.iter_mut().zip(b_row) {
                *out += x * y;
            }
        }
    }
}

// model chunks 2
#[no_mangle]
#[inline(never)]
pub fn chunks(n: usize, sums: &mut [f64], a: &[f64]) {
    for row in a.chunks(n) {
        for (sum, x) in sums.iter_mut().zip(row) {
            *sum += x;
        }
    }
}

// model chunks_counted 2
#[no_mangle]
#[inline(never)]
pub fn chunks_counted(n: usize, c: &mut [f64], x: &[f64]) {
    for (i, row) in c.chunks_mut(n).enumerate() {
        for (j, out) in row.iter_mut().enumerate() {
            *out += x[i] * x[j];
        }
    }
}

// model whole_chunks 2
#[no_mangle]
#[inline(never)]
pub fn whole_chunks(n: usize, sums: &mut [f64], a: &[f64]) {
    for row in a.chunks_exact(n) {
        for j in 0..n {
            sums[j] -= row[j];
        }
    }
}

// model chunks_zipped 2
#[no_mangle]
#[inline(never)]
pub fn chunks_zipped(n: usize, c: &mut [f64], a: &[f64]) {
    for (to, from) in c.chunks_mut(n).zip(a.chunks(n)) {
        for j in 0..n {
            to[j] += from[n - 1 - j];
        }
    }
}

// model inclusive 2
#[no_mangle]
#[inline(never)]
pub fn inclusive(n: usize, c: &mut [f64]) {
    for i in 1..n {
        for j in 0..=i {
            c[i * n + j] += 0.5 * c[(i - 1) * n + j];
        }
    }
}

// model reversed 2
#[no_mangle]
#[inline(never)]
pub fn reversed(n: usize, c: &mut [f64], a: &[f64]) {
    for i in (0..n).rev() {
        for j in (0..n).step_by(2) {
            c[i * n + j] -= a[j * n + i];
        }
    }
}

// model windows 2
#[no_mangle]
#[inline(never)]
pub fn windows(c: &mut [f64], a: &[f64], taps: &[f64]) {
    for (out, window) in c.iter_mut().zip(a.windows(taps.len())) {
        *out += window.iter().zip(taps).map(|(x, t)| x * t).sum::<f64>();
    }
}

pub struct Matrix {
    rows: usize,
    columns: usize,
    cells: Vec<f64>,
}

// model in_struct 2
#[no_mangle]
#[inline(never)]
pub fn in_struct(to: &mut Matrix, from: &Matrix) {
    for i in 0..to.rows {
        for j in 0..to.columns {
            to.cells[i * to.columns + j] += from.cells[j * from.columns + i];
        }
    }
}

// model fixed 2
#[no_mangle]
#[inline(never)]
pub fn fixed(n: usize, a: &mut [[f64; 40]; 40]) {
    for j in 0..n {
        for i in 1..n {
            a[i][j] += a[i - 1][j] + 1.0;
        }
    }
}

#[inline(never)]
fn show(values: &[f64]) {
    println!("{:x}", values.iter().fold(0.0, |sum: f64, x| 0.75 * sum + x).to_bits());
}

fn main() {
    for n in black_box([11, 1]) {
        let a: Vec<f64> = (0..n * n).map(|i| i as f64 / 7.0).collect();
        let b: Vec<f64> = a.iter().map(|x| 3.0 - x).collect();
        let mut c = b.clone();
        indexed(n, &mut c, &a, &b);
        zipped(n, &mut c, &a, &b);
        exact_chunks(n, &mut c, &a, &b);
        chunks(n, &mut c, &a);
        chunks(n + 1, &mut c, &a);
        chunks_counted(n, &mut c, &a);
        whole_chunks(n, &mut c, &a);
        whole_chunks(n + 1, &mut c, &a);
        chunks_zipped(n, &mut c, &a);
        inclusive(n, &mut c);
        reversed(n, &mut c, &a);
        windows(&mut c, &a, &b[..n]);
        show(&c);
        // The original must make the same stores before it panics.
        let failed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| indexed(n, &mut c, &a[1..], &b)));
        println!("{}", failed.is_err());
        let mut to = Matrix { rows: n, columns: n, cells: c };
        in_struct(&mut to, &Matrix { rows: n, columns: n, cells: a });
        show(&to.cells);
        let mut square = [[0.5; 40]; 40];
        fixed(n, &mut square);
        show(&square[n - 1]);
    }
}
