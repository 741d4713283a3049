program main
  integer, parameter :: n = 160
  double precision :: a(n, n), b(n, n), c(n, n)
  interface
    subroutine multiply(n, a, b, c) bind(c)
      use iso_c_binding
      integer(c_int) :: n
      real(c_double) :: a(n, n), b(n, n), c(n, n)
    end subroutine
  end interface
  call random_init(.true., .true.)
  call random_number(a)
  call random_number(b)
  c = 0
  call multiply(n, a, b, c)
  print '(z16)', c(::37, ::41)
end program
