! Interpolation from scattered stations of a derived type, in do concurrent.
! flags: -ffp-contract=off
module kernel
  implicit none
  type station
    real(8) :: x, y, value
  end type
contains
  subroutine interpolate(stations, grid)
    type(station), intent(in) :: stations(:)
    real(8), intent(out) :: grid(:, :)
    integer :: i, j
    do concurrent (j = 1:size(grid, 2), i = 1:size(grid, 1))
      grid(i, j) = estimate(real(i, 8) / size(grid, 1), real(j, 8) / size(grid, 2))
    end do
  contains
    pure real(8) function estimate(x, y)
      real(8), intent(in) :: x, y
      real(8) :: weight, total
      integer :: s
      estimate = 0
      total = 0
      do s = 1, size(stations)
        weight = 1 / ((stations(s)%x - x)**2 + (stations(s)%y - y)**2 + 1d-9)
        estimate = estimate + weight * stations(s)%value
        total = total + weight
      end do
      estimate = estimate / total
    end function
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  type(station), allocatable :: stations(:)
  real(8), allocatable :: grid(:, :)
  n = 500 + command_argument_count()
  allocate (stations(n), grid(n, n))
  call random_number(stations%x)
  call random_number(stations%y)
  call random_number(stations%value)
  call cpu_time(t0)
  call interpolate(stations, grid)
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(grid, 0_8, size(grid)))
end program
