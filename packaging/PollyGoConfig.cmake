# find_package(PollyGo) sets PollyGo_EXECUTABLE and defines
#
#   polly_go_optimize(<target> [FLAGS <flag>...])
#
# which compiles the target's C, C++ and Fortran sources through polly-go. The flags are polly-go's
# own, such as -remarks or -parallel. It works with the Makefile and Ninja generators.

get_filename_component(PollyGo_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/polly-go" ABSOLUTE)
set(PollyGo_EXECUTABLE "${PollyGo_EXECUTABLE}" CACHE FILEPATH "The polly-go program" FORCE)

function(polly_go_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" FLAGS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: polly_go_optimize(<target> [FLAGS <flag>...])")
  endif()
  list(TRANSFORM arg_FLAGS REPLACE "^--?(fpolly-go-)?(.+)$" "-fpolly-go-\\2")

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
  foreach(language IN LISTS languages)
    if(NOT CMAKE_${language}_COMPILER_ID MATCHES "Clang|LLVMFlang")
      message(WARNING "polly-go needs clang or flang; the ${language} sources of ${target} are not optimized")
      continue()
    endif()
    # polly-go goes in front of ccache, so that it can tell the cache about itself.
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    if(launcher AND NOT launcher MATCHES "(^|/)ccache$")
      message(WARNING "polly-go replaces the ${language} compiler launcher of ${target}: ${launcher}")
      set(launcher "")
    endif()
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
      "${PollyGo_EXECUTABLE}" launch ${arg_FLAGS} ${launcher})
  endforeach()

  if(arg_FLAGS MATCHES "-fpolly-go-parallel")
    # The library alone: OpenMP's compiler flags would change the meaning of the source.
    find_package(OpenMP REQUIRED)
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES
      ${OpenMP_C_LIBRARIES} ${OpenMP_CXX_LIBRARIES} ${OpenMP_Fortran_LIBRARIES})
  endif()
endfunction()
