! The harness, for Fortran. See harness.h.
interface
  subroutine start_timer() bind(c, name="start")
  end subroutine
  subroutine stop_timer() bind(c, name="stop")
  end subroutine
  integer(c_int) function scaled(standard) bind(c, name="size")
    import
    integer(c_int), value :: standard
  end function
  type(c_ptr) function doubles(count) bind(c)
    import
    integer(c_size_t), value :: count
  end function
end interface
