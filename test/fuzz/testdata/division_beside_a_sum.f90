! setting: {"Language":".f90","LLVM":22,"FrontEnd":["-ffp-contract=off"],"Passes":null,"Flags":null,"BackEnd":"-O2"}
include 'fuzz.f90'

module records
  type record_f64_f64_f64_f64_f64
    real(8) :: m0
    real(8) :: m1
    real(8) :: m2
    real(8) :: m3
    real(8) :: m4
  end type
end module

module of_kernel0
  use fuzz
  use records
  implicit none
contains
  subroutine kernel0(n, m, p, w, q, z, a0, a1, a2)
    integer(4) :: n, m, p, w, q, z, k0, k1
    type(record_f64_f64_f64_f64_f64) :: a0(n * n)
    type(record_f64_f64_f64_f64_f64) :: a1(n * n)
    real(8) :: a2(72, z)
    do k1 = 0, m - 1
      do k0 = 0, n - 1
        a0(k0*n + k1 + 1)%m3 = (a0(k0*n + k1 + 1)%m3 - (a1(0*n + k1 + 1)%m4 + a2(k1 + 1, k0 + 1)))
        a0(k0*n + k1 + 1)%m4 = (a0(k0*n + k1 + 1)%m4 - (a1(0*n + k1 + 1)%m3 / (2.0_8 + abs(a2(k1 + 1, k0 + 1)))))
      end do
    end do
  end subroutine
  subroutine call_kernel0(sizes, v) bind(c)
    integer(8) :: sizes(0:*)
    type(view) :: v(0:*)
    integer(4) :: n, m, p, w, q, z
    type(record_f64_f64_f64_f64_f64), pointer, contiguous :: a0(:)
    type(record_f64_f64_f64_f64_f64), pointer, contiguous :: a1(:)
    real(8), pointer :: a2(:, :)
    n = sizes(0)
    m = sizes(1)
    p = sizes(2)
    w = sizes(3)
    q = sizes(4)
    z = sizes(5)
    call c_f_pointer(v(0)%data, a0, [integer(8) :: n * n])
    call c_f_pointer(v(1)%data, a1, [integer(8) :: n * n])
    call c_f_pointer(v(2)%data, a2, [integer(8) :: 72, z])
    call kernel0(n, m, p, w, q, z, a0, a1, a2)
  end subroutine
end module

! input: 17 17 17 2 3 17 0  2  2 23120 0 0  2 9792 1 1  3  0 0 11560 17 17 1 0  0 11560 11560 17 17 1 0  1 0 9792 17 72 1 2
! input: 9 9 9 3 5 9 0  3  2 3240 1 0  2 3240 0 0  2 5184 0 1  3  0 0 3240 9 9 1 0  1 0 3240 9 9 1 0  2 0 5184 9 72 1 0
! input: 13 13 5 1 3 13 1  3  2 6760 1 0  2 6760 1 0  2 7488 1 1  3  0 0 6760 13 13 1 0  1 0 6760 13 13 1 0  2 0 7488 13 72 1 0
! input: 5 5 5 1 1 5 0  3  2 1000 1 0  2 1000 0 0  2 2880 0 1  3  0 0 1000 5 5 1 0  1 0 1000 5 5 1 0  2 0 2880 5 72 1 0
! input: 25 12 13 4 1 25 0  3  2 25000 1 0  2 25000 0 0  2 14400 1 1  3  0 0 25000 25 25 1 0  1 0 25000 25 25 1 0  2 0 14400 25 72 1 0
! input: 49 49 65 4 8 49 0  3  2 96040 1 0  2 96040 1 0  2 28224 1 1  3  0 0 96040 49 49 1 0  1 0 96040 49 49 1 0  2 0 28224 49 72 1 0
! input: 49 49 65 2 8 49 1  3  2 96040 1 0  2 96040 1 0  2 28224 1 1  3  0 0 96040 49 49 1 3  1 0 96040 49 49 1 0  2 0 28224 49 72 1 0
