pub const SIZE: usize = 160;
