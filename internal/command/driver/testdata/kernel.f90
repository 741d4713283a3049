subroutine multiply(n, a, b, c) bind(c)
  use iso_c_binding
  integer(c_int) :: n, i, j, k
  real(c_double) :: a(n, n), b(n, n), c(n, n)
  do i = 1, n
    do j = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
