! Pair forces with a cutoff and the nearest image, on positions x(3,n).
! flags: -ffp-contract=off
module kernel
  implicit none
contains
  subroutine forces(x, f, box, cutoff, energy)
    real(8), intent(in) :: x(:, :), box, cutoff
    real(8), intent(out) :: f(:, :), energy
    real(8) :: d(3), r2, s
    integer :: i, j
    f = 0
    energy = 0
    do i = 1, size(x, 2) - 1
      do j = i + 1, size(x, 2)
        d = x(:, i) - x(:, j)
        d = d - box * anint(d / box)
        r2 = sum(d**2)
        if (r2 < cutoff**2) then
          s = 1 / r2**3
          energy = energy + 4 * s * (s - 1)
          f(:, i) = f(:, i) + 48 * s * (s - 0.5d0) / r2 * d
          f(:, j) = f(:, j) - 48 * s * (s - 0.5d0) / r2 * d
        end if
      end do
    end do
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  real(8), allocatable :: x(:, :), f(:, :)
  real(8) :: energy
  n = 2000 + command_argument_count()
  allocate (x(3, n), f(3, n))
  call random_number(x)
  x = 14 * x
  call cpu_time(t0)
  do r = 1, 8
    call forces(x, f, 14d0, 2.5d0, energy)
  end do
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(f, 0_8, size(f)))
end program
