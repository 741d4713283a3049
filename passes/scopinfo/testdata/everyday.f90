module kernels
  implicit none
  real(8), allocatable :: x(:, :), y(:, :)
  type state
    integer :: depth, columns
    real(8), allocatable :: heat(:, :), water(:, :)
  end type
contains
  ! model assigned 2
  subroutine assigned(s)
    real(8), intent(in) :: s
    x = x + s * y
  end subroutine

  ! model reshaped 2
  subroutine reshaped()
    y = 2 * x
  end subroutine

  ! model sections 3
  subroutine sections(p, v, steps)
    real(8), intent(inout) :: p(:, :), v(:, :)
    integer, intent(in) :: steps
    integer :: t, n
    n = size(p, 1)
    do t = 1, steps
      v(2:n, :) = v(2:n, :) - 0.5d0 * (p(2:n, :) - p(1:n - 1, :))
      p = p - v
    end do
  end subroutine

  subroutine column(s, i)
    type(state), intent(inout) :: s
    integer, intent(in) :: i
    real(8) :: work(s%depth)
    integer :: k
    do k = 1, s%depth
      work(k) = 1
      if (s%heat(k, i) > 3) work(k) = s%water(k, i)
    end do
    do k = 2, s%depth
      s%heat(k, i) = s%heat(k - 1, i) / 2 + work(s%depth + 1 - k)
    end do
  end subroutine

  ! model columns 2
  subroutine columns(s)
    type(state), intent(inout) :: s
    integer :: i
    do i = 1, s%columns
      call column(s, i)
    end do
  end subroutine

  ! model product 3
  subroutine product(n, z, a)
    integer :: n, i, j, k
    complex(8) :: z(n, n), a(n, n)
    do j = 1, n
      do k = 1, n
        do i = 1, n
          z(i, j) = z(i, j) + a(i, k) * a(k, j)
        end do
      end do
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, volatile :: sizes(4) = [13, 8, 1, 0]
  type(state) :: s
  complex(8), allocatable :: z(:, :), a(:, :)
  integer :: k, i, n
  do k = 1, 4
    n = sizes(k)
    x = reshape([(mod(i * 7, 11) / 3d0, i = 1, n * (n + 2))], [n, n + 2])
    call reshaped()
    call reshaped()
    call assigned(0.3d0)
    call sections(x, y, 3)
    call sections(x(1:n:2, :), y(1:n:2, :), 2)
    s = state(n, n + 2, x, y)
    !dir$ noinline
    call columns(s)
    a = cmplx(x(:, 1:n), y(:, 1:n), 8)
    z = a
    !dir$ noinline
    call product(n, z, a)
    print *, sum(x), sum(y), sum(s%heat), sum(z)
  end do
end program
