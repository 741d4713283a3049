! An implicit step along the first index: a tridiagonal solve for each line, through a helper.
! flags: -ffp-contract=off
module kernel
  implicit none
contains
  pure subroutine thomas(a, b, c, x)
    real(8), intent(in) :: a(:), b(:), c(:)
    real(8), intent(inout) :: x(:)
    real(8) :: work(size(x)), pivot
    integer :: i
    pivot = b(1)
    x(1) = x(1) / pivot
    do i = 2, size(x)
      work(i) = c(i - 1) / pivot
      pivot = b(i) - a(i) * work(i)
      x(i) = (x(i) - a(i) * x(i - 1)) / pivot
    end do
    do i = size(x) - 1, 1, -1
      x(i) = x(i) - work(i + 1) * x(i + 1)
    end do
  end subroutine

  subroutine sweep(a, b, c, u)
    real(8), intent(in) :: a(:, :), b(:, :), c(:, :)
    real(8), intent(inout) :: u(:, :)
    integer :: j
    do j = 1, size(u, 2)
      call thomas(a(:, j), b(:, j), c(:, j), u(:, j))
    end do
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), u(:, :)
  n = 300 + command_argument_count()
  allocate (a(n, n), u(n, n))
  call random_number(a)
  call random_number(u)
  a = -a / 4
  c = a
  b = 1 - 2 * a
  call cpu_time(t0)
  do r = 1, 300
    call sweep(a, b, c, u)
  end do
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(u, 0_8, size(u)))
end program
