! setting: {"Language":".f90","LLVM":22,"FrontEnd":["-ffp-contract=off"],"Passes":["scops","codegen"],"Flags":null,"BackEnd":"-O2"}
include 'fuzz.f90'

module records
  type record_f32_f32_f32_f32_f32
    real(4) :: m0
    real(4) :: m1
    real(4) :: m2
    real(4) :: m3
    real(4) :: m4
  end type
end module

module of_kernel0
  use fuzz
  use records
  implicit none
  real(4) :: a0(72)
  real(4) :: a1(72)
  real(8) :: a2(72)
  type(record_f32_f32_f32_f32_f32) :: a5(72)
  real(8) :: a6(72)
  real(4) :: a7(72)
contains
  subroutine kernel0(n, m, p, w, q, z)
    integer(4) :: n, m, p, w, q, z, k1, k2, k3, k4, k5
    real(4) :: s0
    real(4) :: s1
    integer(4) :: s3
    s0 = 1.0_4
    s1 = 2.0_4
    s3 = 4_4
    do k2 = 0, q - 1
      a1(0 + 1:(n - 1) + 1) = (a0(0 + 1:(n - 1) + 1) + 1.0_4)
    end do
    do k3 = 0, n - 1
      s0 = real(a2(k3 + 1), 4)
      s1 = (s1 - sqrt(abs((real(nint((s0 * 2.5_4)), kind((s0 * 2.5_4))) * 0.4_4))))
      if (s1 >= s0) then
        k5 = int(merge(int(3, 4) - 1, 0, int(merge(real(a7(k3 + 1), 8), 0d0, abs(a7(k3 + 1)) < 9) * 20) < 2), 4)
        do k4 = 0, k5 - 1
          s3 = int(k4, 4)
          a6(k4 + 1) = real(sqrt(a5(k4 + 1)%m3), 8)
        end do
        s0 = (s0 + (a0(k3 + 1) - s0))
      end if
    end do
    call keep_integer(int(s3, 8))
  end subroutine
  subroutine call_kernel0(sizes, v) bind(c)
    integer(8) :: sizes(0:*)
    type(view) :: v(0:*)
    integer(4) :: n, m, p, w, q, z
    n = sizes(0)
    m = sizes(1)
    p = sizes(2)
    w = sizes(3)
    q = sizes(4)
    z = sizes(5)
    call randomize(v(0), a0, v(0)%bytes)
    call randomize(v(1), a1, v(1)%bytes)
    call randomize(v(2), a2, v(2)%bytes)
    call randomize(v(5), a5, v(5)%bytes)
    call randomize(v(6), a6, v(6)%bytes)
    call randomize(v(7), a7, v(7)%bytes)
    call kernel0(n, m, p, w, q, z)
    call keep_array(v(0), a0, v(0)%bytes)
    call keep_array(v(1), a1, v(1)%bytes)
    call keep_array(v(2), a2, v(2)%bytes)
    call keep_array(v(5), a5, v(5)%bytes)
    call keep_array(v(6), a6, v(6)%bytes)
    call keep_array(v(7), a7, v(7)%bytes)
  end subroutine
end module

! input: 1 1 1 4 3 1 0  8  1 0 0 0  1 0 1 0  2 0 1 1  1 0 1 1  1 0 1 1  1 0 0 1  2 0 1 0  1 0 0 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 0
! input: 3 49 48 4 4 1 0  8  1 0 0 0  1 0 1 0  2 0 1 1  1 0 1 1  1 0 1 1  1 0 0 1  2 0 0 0  1 0 1 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 1
! input: 1 0 3 4 8 1 0  8  1 0 0 0  1 0 0 0  2 0 0 1  1 0 0 1  1 0 1 1  1 0 1 1  2 0 1 0  1 0 1 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 1
! input: 23 16 4 1 8 1 0  8  1 0 1 0  1 0 1 0  2 0 1 1  1 0 1 1  1 0 1 1  1 0 1 1  2 0 1 0  1 0 0 1  8  0 0 288 72 1 1 3  1 0 288 72 1 1 2  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 0
! input: 32 32 32 1 8 1 2  8  1 0 1 0  1 0 0 0  2 0 1 1  1 0 1 1  1 0 1 1  1 0 1 1  2 0 0 0  1 0 0 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 2  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 0
! input: 5 5 5 2 1 1 0  8  1 0 0 0  1 0 0 0  2 0 0 1  1 0 1 1  1 0 1 1  1 0 0 1  2 0 0 0  1 0 1 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 0
! input: 33 33 33 2 4 1 0  8  1 0 1 0  1 0 0 0  2 0 1 1  1 0 1 1  1 0 0 1  1 0 1 1  2 0 0 0  1 0 0 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 3  7 0 288 72 1 1 3
! input: 63 65 49 1 1 1 0  8  1 0 1 0  1 0 1 0  2 0 0 1  1 0 1 1  1 0 0 1  1 0 1 1  2 0 1 0  1 0 1 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 0
! input: 63 65 49 3 1 1 0  8  1 0 1 0  1 0 0 0  2 0 1 1  1 0 0 1  1 0 0 1  1 0 1 1  2 0 0 0  1 0 0 1  8  0 0 288 72 1 1 0  1 0 288 72 1 1 0  2 0 576 72 1 1 0  3 0 0 0 0 0 0  4 0 0 0 0 0 0  5 0 1440 72 1 1 0  6 0 576 72 1 1 0  7 0 288 72 1 1 1
