// Reaction and diffusion on a grid type whose methods wrap around.
use std::hint::black_box;
use std::time::Instant;

struct Grid {
    width: usize,
    height: usize,
    cells: Vec<f64>,
}

impl Grid {
    fn at(&self, x: usize, y: usize) -> f64 {
        self.cells[(y % self.height) * self.width + x % self.width]
    }

    #[inline(never)]
    fn step(&self, next: &mut Grid) {
        for y in 0..self.height {
            for x in 0..self.width {
                let u = self.at(x, y);
                let around = self.at(x + 1, y) + self.at(x + self.width - 1, y) + self.at(x, y + 1) + self.at(x, y + self.height - 1);
                next.cells[y * self.width + x] = u + 0.2 * (around - 4.0 * u) + 0.01 * u * (1.0 - u);
            }
        }
    }
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let (width, height) = black_box((400, 300));
    let grid = || Grid { width, height, cells: values(width * height, 7919) };
    let (mut a, mut b) = (grid(), grid());
    let start = Instant::now();
    for _ in 0..400 {
        a.step(&mut b);
        std::mem::swap(&mut a, &mut b);
    }
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", a.cells.iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
