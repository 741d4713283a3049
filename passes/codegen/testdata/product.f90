program main
  integer, volatile :: size = 150
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: n
  n = size
  allocate(a(n, n), b(n, n), c(n, n))
  a = 0.1d0
  b = 3
  c = 0
  call kernel(n, a, b, c)
  print *, c(1, 1), c(n, n)
end program

subroutine kernel(n, a, b, c)
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, n), c(n, n)
  do i = 1, n
    do j = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
