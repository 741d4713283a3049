! Derivatives in spectral elements: three small tensor contractions with a run-time order.
! flags: -ffp-contract=off
module kernel
  implicit none
contains
  subroutine gradient(n, elements, d, u, w)
    integer, intent(in) :: n, elements
    real(8), intent(in) :: d(n, n), u(n, n, n, elements)
    real(8), intent(out) :: w(n, n, n, elements)
    real(8) :: ur, us, ut
    integer :: e, i, j, k, l
    do e = 1, elements
      do k = 1, n
        do j = 1, n
          do i = 1, n
            ur = 0
            us = 0
            ut = 0
            do l = 1, n
              ur = ur + d(i, l) * u(l, j, k, e)
              us = us + d(j, l) * u(i, l, k, e)
              ut = ut + d(k, l) * u(i, j, l, e)
            end do
            w(i, j, k, e) = ur * ur + us * us + ut * ut
          end do
        end do
      end do
    end do
  end subroutine
end module

program main
  use kernel
  implicit none
  real(8) :: t0, t1
  integer :: n, r
  real(8), allocatable :: d(:, :), u(:, :, :, :), w(:, :, :, :)
  n = 10 + command_argument_count()
  allocate (d(n, n), u(n, n, n, 200), w(n, n, n, 200))
  call random_number(d)
  call random_number(u)
  call cpu_time(t0)
  do r = 1, 80
    call gradient(n, 200, d, u, w)
  end do
  call cpu_time(t1)
  write (0, '(f12.6)') t1 - t0
  print '(z16.16)', iparity(transfer(w, 0_8, size(w)))
end program
