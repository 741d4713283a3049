! Flang marks every operation contract. Without the temporary, the product and the sum would be fused.
subroutine kernel(n, a, b, c)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n), c(n, n), t(n, n)
  do i = 1, n
    do j = 1, n
      t(i, j) = a(i, j) * b(i, j)
    end do
  end do
  do i = 1, n
    do j = 1, n
      c(i, j) = c(i, j) - t(i, j)
    end do
  end do
end subroutine

program main
  integer :: n
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  n = 300 + command_argument_count()
  allocate (a(n, n), b(n, n))
  call random_number(a)
  call random_number(b)
  c = a * b
  call kernel(n, a, b, c)
  print *, count(c /= 0)
end program
