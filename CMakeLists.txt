cmake_minimum_required(VERSION 3.21...3.31)
project(weft VERSION 0.2.0 DESCRIPTION "Lazy, fused SIMD tensor expressions" LANGUAGES CXX)

option(WEFT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_EXAMPLES "Build the example programs" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_BUILD_BENCH "Build the benchmarks" OFF)
option(WEFT_BUILD_OPS "Build weft::ops, for element types known only at run time" ON)
option(WEFT_INSTALL "Add weft's install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_PORTABLE "Use the portable back end, with no instruction-set overrides" OFF)
option(WEFT_RUNTIME_DISPATCH "On x86-64, compile dispatched sources for AVX2 and AVX-512 too" ON)
option(WEFT_PRECOMPILE_HEADERS "Build the library faster, with a precompiled header" ON)
option(WEFT_WERROR "Make the library's warnings errors" OFF)
set(WEFT_DISPATCHED_EXAMPLES "" CACHE STRING "The only examples to compile for each instruction set, or empty for all")

# weft has no modules. From 3.28 CMake would scan each C++20 file for them, with a tool that Clang may come without.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/toolchain-check.cmake)
include(cmake/dependencies.cmake)
include(cmake/weft-dispatch.cmake)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 20)
  endif()
  add_compile_options(-Wall -Wextra)
endif()

add_subdirectory(src)

if(WEFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(WEFT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/embedding)
  # Instruction counts are exact, so the budgets hold for one compiler.
  _weft_target_processor(processor)
  if(processor STREQUAL "aarch64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    add_subdirectory(bench/budgets EXCLUDE_FROM_ALL)
  endif()
endif()

if(WEFT_BUILD_BENCH)
  add_subdirectory(bench)
endif()

if(WEFT_INSTALL)
  include(cmake/install.cmake)
endif()
