! Where i is 1, the second statement reads the member that the first has just written.
module points
  type point
    real :: x, y
  end type
contains
  subroutine kernel(n, p)
    integer :: n, i, j
    type(point) :: p(n, n)
    do j = 1, n
      do i = 1, n
        p(j, i)%x = p(j, i)%x + p(j, 1)%y
        p(j, i)%y = p(j, i)%y + p(j, 1)%x
      end do
    end do
  end subroutine
end module

program main
  use points
  integer, volatile :: size = 300
  type(point), allocatable :: p(:, :)
  integer :: n
  n = size
  allocate(p(n, n))
  p = point(1, 10)
  call kernel(n, p)
  print *, p(1, 1), p(7, 9)
end program
