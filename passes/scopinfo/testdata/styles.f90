module styles
  implicit none
  real(8), allocatable :: field(:, :), work(:, :)
  type grid
    integer :: n
    real(8), allocatable :: cells(:, :)
  end type
contains

  ! model leading 3
  subroutine leading(n, c, a, ld) bind(c)
    integer, intent(in) :: n, ld
    real(8) :: c(ld, *), a(ld, *)
    integer :: i, j, k
    do i = 1, n
      do j = i, n
        do k = n, 1, -2
          c(i, j) = c(i, j) + a(k, i) * a(k, j)
        end do
      end do
    end do
  end subroutine

  ! model assumed_shape 3
  subroutine assumed_shape(c, a)
    real(8) :: c(:, :), a(:, :)
    integer :: i, j, k
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        c(i, j) = 0
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * a(k, j)
        end do
      end do
    end do
  end subroutine

  ! model whole_arrays 2
  subroutine whole_arrays(c, a)
    real(8) :: c(:, :), a(:, :)
    c = 0.5d0 * c + transpose(a)
    c = merge(c - a, c, c > 3)
  end subroutine

  ! model sections 3
  subroutine sections(n, c, a)
    integer, intent(in) :: n
    real(8) :: c(0:n - 1, 0:n - 1), a(0:n - 1, 0:n - 1)
    integer :: t
    do t = 1, n
      c(1:n - 2, 1:n - 2) = a(0:n - 3, 1:n - 2) + a(2:n - 1, 1:n - 2)
      a(1:n - 2, :) = 0.5d0 * c(1:n - 2, :)
    end do
  end subroutine

  ! model three_dimensions 3
  subroutine three_dimensions(u)
    real(8) :: u(:, :, :)
    integer :: i, j, k
    do i = 1, size(u, 1)
      do k = 2, size(u, 3)
        do j = 1, size(u, 2)
          u(i, j, k) = u(i, j, k) + u(i, j, k - 1)
        end do
      end do
    end do
  end subroutine

  ! model in_module 2
  subroutine in_module(n)
    integer, intent(in) :: n
    integer :: i, j
    do i = 2, n
      do j = 1, n
        field(i, j) = field(i - 1, j) + work(j, i)
      end do
    end do
  end subroutine

  ! model in_type 2
  subroutine in_type(g)
    type(grid) :: g
    integer :: i, j
    do concurrent (i = 1:g%n, j = 1:g%n)
      g%cells(i, j) = g%cells(i, j) * i + j
    end do
  end subroutine

  ! model dot_products 2
  subroutine dot_products(y, a, x)
    real(8) :: y(:), a(:, :), x(:)
    integer :: i
    do i = 1, size(y)
      y(i) = dot_product(a(i, :), x)
    end do
  end subroutine
end module

program main
  use styles
  implicit none
  integer, volatile :: sizes(3) = [11, 1, 0]
  real(8), allocatable :: u(:, :, :)
  type(grid) :: g
  integer :: n, s, i
  do s = 1, 3
    n = sizes(s)
    work = reshape([(i / 8d0, i = 1, n * n)], [n, n])
    field = 1 - work
    u = reshape([(i / 4d0, i = 1, n * n * 3)], [n, 3, n])
    !dir$ noinline
    call leading(n, field, work, max(n, 1))
    print *, sum(field)
    !dir$ noinline
    call assumed_shape(field, work)
    !dir$ noinline
    call assumed_shape(field(n:1:-2, :), work)
    !dir$ noinline
    call assumed_shape(field(:, n:1:-1), work)
    !dir$ noinline
    call whole_arrays(field, work)
    print *, sum(field)
    !dir$ noinline
    call sections(n, field, work)
    !dir$ noinline
    call three_dimensions(u)
    !dir$ noinline
    call in_module(n)
    g = grid(n, field)
    !dir$ noinline
    call in_type(g)
    if (n < 2) cycle
    !dir$ noinline
    call dot_products(field(:, 1), work, field(:, 2))
    print *, sum(field), sum(work), sum(u), sum(g%cells)
  end do
end program
