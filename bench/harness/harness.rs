//! The harness, for Rust. See harness.h.

mod c {
    extern "C" {
        pub fn start();
        pub fn stop();
        pub fn size(standard: i32) -> i32;
        pub fn doubles(count: usize) -> *mut f64;
    }
}

pub fn size(standard: i32) -> usize {
    unsafe { c::size(standard) as usize }
}

pub fn doubles(count: usize) -> &'static mut [f64] {
    unsafe { std::slice::from_raw_parts_mut(c::doubles(count), count) }
}

pub fn timed(kernel: impl FnOnce()) {
    unsafe { c::start() };
    kernel();
    unsafe { c::stop() };
}
