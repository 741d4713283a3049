! C = C + A B on arrays of explicit shape.
subroutine kernel(m, n, p, a, b, c) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), intent(in) :: m, n, p
  real(c_double), intent(in) :: a(m, p), b(p, n)
  real(c_double), intent(inout) :: c(m, n)
  integer :: i, j, k
  do i = 1, m
    do j = 1, n
      do k = 1, p
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine

subroutine run() bind(c)
  use iso_c_binding
  implicit none
  include "harness.inc"
  interface
    subroutine kernel(m, n, p, a, b, c) bind(c)
      import
      integer(c_int), intent(in) :: m, n, p
      real(c_double), intent(in) :: a(m, p), b(p, n)
      real(c_double), intent(inout) :: c(m, n)
    end subroutine
  end interface
  integer(c_int) :: m, n, p
  real(c_double), pointer, contiguous :: a(:, :), b(:, :), c(:, :)
  m = scaled(653)
  n = scaled(701)
  p = scaled(683)
  call c_f_pointer(doubles(int(m * p, c_size_t)), a, [m, p])
  call c_f_pointer(doubles(int(p * n, c_size_t)), b, [p, n])
  call c_f_pointer(doubles(int(m * n, c_size_t)), c, [m, n])
  call start_timer()
  !dir$ noinline
  call kernel(m, n, p, a, b, c)
  call stop_timer()
end subroutine
