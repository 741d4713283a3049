! What a generated Fortran program sees of the runtime. fuzz.h describes it.
module fuzz
  use iso_c_binding, only: c_ptr, c_f_pointer
  implicit none

  type, bind(c) :: view
    type(c_ptr) :: data
    integer(8) :: bytes, extents(3), odd, contents
  end type

  integer, parameter :: offsets(0:7) = [0, 3, 1, 7, 2, 2, 5, 4]

  interface
    subroutine randomize(v, data, bytes) bind(c)
      import view
      type(view) :: v
      type(*) :: data(*)
      integer(8), value :: bytes
    end subroutine

    subroutine keep_array(v, data, bytes) bind(c)
      import view
      type(view) :: v
      type(*) :: data(*)
      integer(8), value :: bytes
    end subroutine

    subroutine keep_real(x) bind(c)
      real(8), value :: x
    end subroutine

    subroutine keep_integer(x) bind(c)
      integer(8), value :: x
    end subroutine

    subroutine fail() bind(c)
    end subroutine
  end interface
end module
