! Successive over-relaxation in place, with the largest change.
! flags: -ffp-contract=off
module kernel
  implicit none
contains
  subroutine sweep(u, rhs, omega, change)
    real(8), intent(inout) :: u(0:, 0:)
    real(8), intent(in) :: rhs(0:, 0:), omega
    real(8), intent(out) :: change
    real(8) :: step
    integer :: i, j
    change = 0
    do j = 1, ubound(u, 2) - 1
      do i = 1, ubound(u, 1) - 1
        step = omega * (0.25d0 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - rhs(i, j)) - u(i, j))
        u(i, j) = u(i, j) + step
        change = max(change, abs(step))
      end do
    end do
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  real(8), allocatable :: u(:, :), rhs(:, :)
  real(8) :: change
  n = 500 + command_argument_count()
  allocate (u(0:n, 0:n), rhs(0:n, 0:n))
  call random_number(u)
  call random_number(rhs)
  call cpu_time(t0)
  do r = 1, 150
    call sweep(u, rhs, 1.5d0, change)
    if (change < 1d-9) exit
  end do
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(u, 0_8, size(u)))
end program
