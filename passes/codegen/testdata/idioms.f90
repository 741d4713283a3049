! Loops as people write them, each of which one detail once kept from new code.
module kernels
  implicit none
  type fields
    integer :: n
    real(8), pointer :: old(:, :), new(:, :)
  end type
contains
  real(8) function greatest_change(new, old)
    real(8), allocatable, intent(in) :: new(:, :), old(:, :)
    greatest_change = maxval(abs(new - old))
  end function

  subroutine nearest_images(n, x, f)
    integer, intent(in) :: n
    real(8), intent(in) :: x(3, n)
    real(8), intent(out) :: f(3, n)
    real(8) :: d(3)
    integer :: i, j
    f = 0
    do i = 1, n
      do j = 1, n
        if (i == j) cycle
        d = x(:, i) - x(:, j)
        d = d - nint(d)
        f(:, i) = f(:, i) + d / (1 + sum(d * d))
      end do
    end do
  end subroutine

  subroutine element_products(count, n, b, k)
    integer, intent(in) :: count, n
    real(8), intent(in) :: b(n, n, count)
    real(8), intent(out) :: k(n, n, count)
    real(8) :: t(n, n)
    integer :: e, i, j, l
    do e = 1, count
      t = 0
      do j = 1, n
        do l = 1, n
          do i = 1, n
            t(i, j) = t(i, j) + b(i, l, e) * b(l, j, e)
          end do
        end do
      end do
      k(:, :, e) = t
    end do
  end subroutine

  subroutine in_common(n)
    integer, intent(in) :: n
    real(8) :: p, q, r
    common /grids/ p(300, 300), q(300, 300), r(300, 300)
    integer :: i, j
    do i = 1, n
      do j = 1, n
        q(i, j) = p(i, j) / 3 + r(i, j)
      end do
    end do
  end subroutine

  subroutine pointer_components(g)
    type(fields), intent(inout) :: g
    integer :: i, j
    do j = 2, g%n - 1
      do i = 2, g%n - 1
        g%new(i, j) = g%new(i, j) / 2 + g%old(i - 1, j) + g%old(i + 1, j)
      end do
    end do
  end subroutine
end module

program main
  use kernels
  use ieee_arithmetic
  implicit none
  real(8), allocatable, target :: a(:, :), b(:, :)
  type(fields) :: g
  real(8) :: grids(300, 300, 3)
  common /grids/ grids
  integer :: n, i
  n = 300 + command_argument_count()
  a = reshape([(mod(i * 37, 101) / 8d0, i = 1, n * n)], [n, n])
  b = transpose(a)
  print '(z16)', greatest_change(a, b)
  b(1:2, 1) = ieee_value(1d0, ieee_quiet_nan)
  print '(z16)', greatest_change(a, b)
  ! Halves round away from zero, and one distance is too large for the quick way.
  a(5, 1) = 2d9
  call nearest_images(n, a, b)
  print '(z16)', b(:, 1:3)
  call element_products(n, n / 100, a, b)
  print '(z16)', b(:, 1:9)
  grids = spread(a, 3, 3)
  call in_common(n)
  print '(z16)', grids(:, 7, 2)
  g = fields(n, a, b)
  call pointer_components(g)
  g = fields(n / 2, a(::2, :), b)
  call pointer_components(g)
  print '(z16)', b(:, 7)
end program
