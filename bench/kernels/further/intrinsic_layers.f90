! Two dense layers written with matmul, transpose, spread and sum along a dimension.
! flags: -ffp-contract=off
module kernel
  implicit none
contains
  subroutine layers(x, w, bias, gradient)
    real(8), intent(in) :: x(:, :), w(:, :), bias(:)
    real(8), intent(out) :: gradient(:, :)
    real(8), allocatable :: h(:, :)
    integer :: i
    h = max(matmul(w, x) + spread(bias, 2, size(x, 2)), 0d0)
    do i = 1, size(h, 1)
      h(i, :) = h(i, :) - sum(h(i, :)) / size(h, 2)
    end do
    gradient = matmul(h, transpose(x))
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  real(8), allocatable :: x(:, :), w(:, :), bias(:), gradient(:, :)
  n = 400 + command_argument_count()
  allocate (x(n, 600), w(n, n), bias(n), gradient(n, n))
  call random_number(x)
  call random_number(w)
  call random_number(bias)
  call cpu_time(t0)
  do r = 1, 4
    call layers(x, w, bias, gradient)
  end do
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(gradient, 0_8, size(gradient)))
end program
