// Accelerations of particles with [f64; 3] positions, through enumerate.
use std::hint::black_box;
use std::time::Instant;

struct Particle {
    position: [f64; 3],
    mass: f64,
}

#[inline(never)]
fn accelerations(particles: &[Particle], out: &mut [[f64; 3]]) {
    for (i, (p, a)) in particles.iter().zip(out.iter_mut()).enumerate() {
        *a = [0.0; 3];
        for (j, q) in particles.iter().enumerate() {
            if i != j {
                let d: [f64; 3] = std::array::from_fn(|c| q.position[c] - p.position[c]);
                let r2: f64 = d.iter().map(|x| x * x).sum::<f64>() + 1e-6;
                for c in 0..3 {
                    a[c] += q.mass * d[c] / (r2 * r2.sqrt());
                }
            }
        }
    }
}

fn values(n: usize, step: usize) -> Vec<f64> {
    (0..n).map(|i| (i * step % 10007) as f64 / 10007.0).collect()
}

fn main() {
    let n = black_box(6000);
    let particles: Vec<Particle> = values(4 * n, 7919).chunks(4).map(|v| Particle { position: [v[0], v[1], v[2]], mass: v[3] }).collect();
    let mut out = vec![[0.0; 3]; n];
    let start = Instant::now();
    accelerations(&particles, &mut out);
    eprintln!("{:.6}", start.elapsed().as_secs_f64());
    println!("{:016x}", out.concat().iter().fold(0u64, |h, x| (h.rotate_left(7) ^ x.to_bits() as u64).wrapping_mul(1099511628211)));
}
