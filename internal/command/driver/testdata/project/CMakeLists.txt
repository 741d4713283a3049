cmake_minimum_required(VERSION 3.16)
project(app C)
add_executable(app main.c kernel.c)

if(USE_PACKAGE)
  find_package(PollyGo REQUIRED)
  polly_go_optimize(app FLAGS -instrument)
endif()
