! setting: {"Language":".f90","LLVM":22,"FrontEnd":["-ffp-contract=off"],"Passes":["scops","schedule<force>","codegen"],"Flags":null,"BackEnd":"-O2"}
include 'fuzz.f90'

module records
end module

module of_kernel0
  use fuzz
  use records
  implicit none
  type context
    integer(4), allocatable :: a1(:, :)
  end type
contains
  subroutine kernel0(ctx, n, m, p, w, q, z)
    type(context) :: ctx
    integer(4) :: n, m, p, w, q, z, k2, k3, k4
    do k4 = 0, q - 1
      ctx%a1 = shiftl(3_4, iand(ctx%a1, 7_4))
    end do
  end subroutine
  subroutine call_kernel0(sizes, v) bind(c)
    integer(8) :: sizes(0:*)
    type(view) :: v(0:*)
    type(context) :: ctx
    integer(4) :: n, m, p, w, q, z
    n = sizes(0)
    m = sizes(1)
    p = sizes(2)
    w = sizes(3)
    q = sizes(4)
    z = sizes(5)
    allocate(ctx%a1(n, m))
    call randomize(v(1), ctx%a1, v(1)%bytes)
    call kernel0(ctx, n, m, p, w, q, z)
    call keep_array(v(1), ctx%a1, v(1)%bytes)
    deallocate(ctx%a1)
  end subroutine
end module

! input: 0 0 19 4 4 1 0  4  0 0 0 0  0 0 0 0  0 0 1 0  0 0 0 0  4  0 0 0 0 0 0 0  1 0 0 0 0 1 0  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 15 4 0 2 8 1 0  4  0 0 1 0  0 0 0 0  0 0 1 0  0 0 0 0  4  0 0 0 0 0 0 0  1 0 240 4 15 1 2  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 5 48 64 2 4 1 0  4  0 0 1 0  0 0 1 0  0 0 1 0  0 0 1 0  4  0 0 0 0 0 0 0  1 0 960 48 5 1 0  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 24 4 24 1 5 1 1  4  0 0 0 0  0 0 1 0  0 0 1 0  0 0 0 0  4  0 0 0 0 0 0 0  1 0 384 4 24 1 0  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 16 16 16 4 5 1 0  4  0 0 1 0  0 0 0 0  0 0 1 0  0 0 0 0  4  0 0 0 0 0 0 0  1 0 1024 16 16 1 2  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 49 25 31 1 8 1 0  4  0 0 1 0  0 0 1 0  0 0 1 0  0 0 1 0  4  0 0 0 0 0 0 0  1 0 4900 25 49 1 0  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 160 127 127 4 4 1 0  4  0 0 1 0  0 0 1 0  0 0 1 0  0 0 1 0  4  0 0 0 0 0 0 0  1 0 81280 127 160 1 0  2 0 0 0 0 0 0  3 0 0 0 0 0 0
! input: 160 127 127 1 4 1 0  4  0 0 0 0  0 0 1 0  0 0 0 0  0 0 1 0  4  0 0 0 0 0 0 0  1 0 81280 127 160 1 1  2 0 0 0 0 0 0  3 0 0 0 0 0 0
