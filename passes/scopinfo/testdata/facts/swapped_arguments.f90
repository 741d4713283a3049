! One subroutine is inlined twice with its arrays swapped. Its !tbaa tags hold only within one call.
module m
  real(8), pointer, contiguous :: a(:), b(:), c(:), d(:)
contains
  subroutine step(n, from, to)
    integer :: n, i
    real(8) :: from(n), to(n)
    do i = 1, n
      to(i) = from(i) + 1
    end do
  end subroutine

  subroutine run(n, steps)
    integer, value :: n, steps
    integer :: t
    do t = 1, steps
      call step(n, a, b)
      call step(n, c, d)
    end do
  end subroutine
end module

program main
  use m
  integer, volatile :: n = 1000, steps = 500
  allocate(a(n), b(n), source=0d0)
  c => b
  d => a
  call run(n, steps)
  print '(i0)', nint(sum(a))
end program
