! setting: {"Language":".f90","LLVM":22,"FrontEnd":["-ffp-contract=off","-march=native"],"Passes":["detect","scopinfo<coarse>","codegen"],"Flags":null,"BackEnd":"-O3"}
include 'fuzz.f90'

module records
end module

module of_kernel0
  use fuzz
  use records
  implicit none
contains
  subroutine kernel0(n, m, p, w, q, z, a0, a3)
    integer(8) :: n, m, p, w, q, z, k1, k2, k3, k4
    real(8) :: a0(:, :)
    real(8) :: a3(:, :)
    real(8) :: s0
    s0 = 1.0_8
    block
      real(8) :: a2(3)
      do k1 = 0, n - 1
        if (0 /= k1) then
          a2 = (a0(0 + 1:2 + 1, k1 + 1) - a0(0 + 1:2 + 1, 0 + 1))
          s0 = 0.0_8
          do k4 = 0, 2
            s0 = (s0 + (a2(k4 + 1) * a2(k4 + 1)))
          end do
          if (s0 < 1.0_8) then
            a3(0 + 1:2 + 1, 0 + 1) = ((a3(0 + 1:2 + 1, 0 + 1) * 0.5_8) + (a2 / (4.0_8 + abs(s0))))
          end if
        end if
      end do
    end block
  end subroutine
  subroutine call_kernel0(sizes, v) bind(c)
    integer(8) :: sizes(0:*)
    type(view) :: v(0:*)
    integer(8) :: n, m, p, w, q, z
    real(8), pointer :: a0(:, :)
    real(8), pointer :: a3(:, :)
    n = sizes(0)
    m = sizes(1)
    p = sizes(2)
    w = sizes(3)
    q = sizes(4)
    z = sizes(5)
    call c_f_pointer(v(0)%data, a0, [integer(8) :: 3, n])
    if (v(0)%odd /= 0) a0 => a0(size(a0, 1):1:-1, :)
    call c_f_pointer(v(3)%data, a3, [integer(8) :: 3, n])
    if (v(3)%odd /= 0) a3 => a3(size(a3, 1):1:-1, :)
    call kernel0(n, m, p, w, q, z, a0, a3)
  end subroutine
end module

! input: 17 0 1 4 3 1 0  4  2 408 1 0  2 0 1 1  2 0 1 0  2 408 1 0  4  0 0 408 17 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 408 17 3 1 0
! input: 1 1 1 2 4 1 0  4  2 24 1 0  2 0 1 1  2 0 0 0  2 24 1 0  4  0 0 24 1 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 24 1 3 1 0
! input: 32 0 0 3 1 1 0  4  2 768 1 0  2 0 0 1  2 0 0 0  2 768 0 0  4  0 0 768 32 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 1  3 0 768 32 3 1 0
! input: 97 9 7 3 4 1 0  4  2 2328 1 0  2 0 1 1  2 0 0 0  2 2328 1 0  4  0 0 2328 97 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 1  3 0 2328 97 3 1 0
! input: 129 97 12 1 3 1 2  4  2 3096 0 0  2 0 0 1  2 0 0 0  2 3096 0 0  4  0 0 3096 129 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 3096 129 3 1 0
! input: 25 7 12 1 4 1 0  4  2 600 1 0  2 0 1 1  2 0 0 0  2 600 1 0  4  0 0 600 25 3 1 3  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 600 25 3 1 0
! input: 97 97 97 2 1 1 0  4  2 2328 1 0  2 0 1 1  2 0 0 0  2 2328 0 0  4  0 0 2328 97 3 1 0  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 2328 97 3 1 0
! input: 511 511 511 2 4 1 0  4  2 12264 0 0  2 0 1 1  2 0 1 0  2 12264 1 0  4  0 0 12264 511 3 1 2  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 12264 511 3 1 0
! input: 511 511 511 5 4 1 0  4  2 12264 0 0  2 0 0 1  2 0 0 0  2 12264 1 0  4  0 0 12264 511 3 1 2  1 0 0 0 0 0 0  2 0 24 3 1 1 0  3 0 12264 511 3 1 1
