// Where i is 0, the second statement reads the member that the first has just written.
#[derive(Clone, Copy)]
pub struct Point { x: f32, y: f32 }

#[inline(never)]
fn kernel(n: usize, p: &mut [Point]) {
    for j in 0..n {
        for i in 0..n {
            p[i * n + j].x += p[j].y;
            p[i * n + j].y += p[j].x;
        }
    }
}

fn main() {
    let n = std::hint::black_box(300);
    let mut grid = vec![Point { x: 1.0, y: 10.0 }; n * n];
    kernel(n, &mut grid);
    println!("{} {}", grid[0].x, grid[0].y);
}
