# Stops with one sentence where the build would give pages of errors.
if(MSVC OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "weft needs a 64-bit target and GCC or Clang; MSVC and 32-bit are unsupported")
endif()

if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  message(FATAL_ERROR "weft needs Clang on Windows, where GCC misaligns AVX vectors on the stack.")
endif()

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12) OR
   (CMAKE_CXX_COMPILER_ID MATCHES "^(Apple)?Clang$" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15))
  message(FATAL_ERROR "weft needs GCC 12 or Clang 16, or later, but this is ${compiler}: set CXX to a newer compiler.")
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(WARNING "weft is tested with Clang 16 and later, and may not build with ${compiler}.")
endif()
