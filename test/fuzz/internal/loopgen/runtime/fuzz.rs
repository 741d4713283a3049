// What a generated Rust program sees of the runtime, which fuzz.h describes, and its containers.
use std::cmp::{max, min};
use std::mem::{size_of, size_of_val, swap};
use std::ops::{Index, IndexMut};

#[repr(C)]
pub struct View {
    data: *mut u8,
    bytes: usize,
    extents: [usize; 3],
    odd: isize,
    contents: i64,
}

extern "C" {
    fn randomize(view: &View, data: *mut u8, bytes: usize);
    fn keep_array(view: &View, data: *const u8, bytes: usize);
    fn keep_real(x: f64);
    fn keep_integer(x: u64);
}

const OFFSETS: [i32; 8] = [0, 3, 1, 7, 2, 2, 5, 4];

// Unlike f64::min, this leaves no choice between two zeros.
fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[derive(Clone)]
struct Matrix<T> {
    rows: usize,
    columns: usize,
    data: Vec<T>,
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;
    fn index(&self, (i, j): (usize, usize)) -> &T {
        assert!(i < self.rows && j < self.columns);
        &self.data[i * self.columns + j]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut T {
        assert!(i < self.rows && j < self.columns);
        &mut self.data[i * self.columns + j]
    }
}

impl View {
    unsafe fn slice<'a, T>(&self) -> &'a [T] {
        std::slice::from_raw_parts(self.data.cast(), self.bytes / size_of::<T>())
    }

    unsafe fn slice_mut<'a, T>(&self) -> &'a mut [T] {
        std::slice::from_raw_parts_mut(self.data.cast(), self.bytes / size_of::<T>())
    }

    #[inline(never)]
    unsafe fn row<T>(&self, length: usize) -> Vec<T> {
        let mut row = Vec::<T>::with_capacity(length);
        randomize(self, row.as_mut_ptr().cast(), length * size_of::<T>());
        row.set_len(length);
        row
    }

    unsafe fn vector<T>(&self) -> Vec<T> {
        self.row(self.bytes / size_of::<T>())
    }

    unsafe fn matrix<T>(&self) -> Matrix<T> {
        Matrix { rows: self.extents[0], columns: self.extents[1], data: self.vector() }
    }

    #[inline(never)]
    unsafe fn rows<T>(&self) -> Vec<Vec<T>> {
        let mut rows = Vec::new();
        let odd_row = (self.odd.abs() - 1) * (self.extents[0] as isize - 1) / 2;
        while rows.len() < self.extents[0] {
            let change = if rows.len() as isize == odd_row { self.odd.signum() } else { 0 };
            rows.push(self.row(max(0, self.extents[1] as isize + change) as usize));
        }
        rows
    }

    unsafe fn keep_vector<T>(&self, a: &[T]) {
        keep_array(self, a.as_ptr().cast(), size_of_val(a))
    }

    unsafe fn keep_matrix<T>(&self, a: &Matrix<T>) {
        self.keep_vector(&a.data)
    }

    #[inline(never)]
    unsafe fn keep_rows<T>(&self, a: &[Vec<T>]) {
        for row in a {
            self.keep_vector(row)
        }
    }
}

// Whether the kernel panics is among the results, and so is all that it stored until then.
#[inline(never)]
unsafe fn attempt(kernel: &mut dyn FnMut()) {
    std::panic::set_hook(Box::new(|_| {}));
    keep_integer(std::panic::catch_unwind(std::panic::AssertUnwindSafe(kernel)).is_ok() as u64)
}
