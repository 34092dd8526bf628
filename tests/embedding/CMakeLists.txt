# The checks that need no build of their own. The check-* scripts here do the rest, and .ci/run calls them.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  # Debian's libopencv-core-dev has no CMake package.
  find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
  find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)

  add_executable(weft_interop_tests EXCLUDE_FROM_ALL interop/eigen.cpp interop/opencv.cpp interop/assertions.cpp)
  target_include_directories(weft_interop_tests SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
  target_link_libraries(weft_interop_tests PRIVATE weft_test_main Eigen3::Eigen "${OPENCV_CORE_LIBRARY}")
  target_compile_options(weft_interop_tests PRIVATE -O0 -UNDEBUG -Wconversion -Wshadow $<$<BOOL:${WEFT_WERROR}>:-Werror>)
  add_test(NAME interop COMMAND weft_interop_tests)
  set_tests_properties(interop PROPERTIES LABELS "interop;extended")
  add_dependencies(weft_extended weft_interop_tests)
  add_subdirectory(migrating)
endif()

add_library(weft_realtime_harness OBJECT EXCLUDE_FROM_ALL realtime/test.cpp realtime/usage.cpp)
target_link_libraries(weft_realtime_harness PUBLIC weft::weft doctest::doctest)
target_compile_definitions(weft_realtime_harness PRIVATE UNDER_QEMU=$<BOOL:${CMAKE_CROSSCOMPILING}>)
# Binding symbols lazily would add the dynamic linker's own stack to the measure.
target_link_options(weft_realtime_harness INTERFACE
  LINKER:-z,now LINKER:--wrap=pthread_mutex_lock,--wrap=pthread_once,--wrap=__cxa_guard_acquire)

function(add_realtime_test name)
  add_executable(weft_${name} EXCLUDE_FROM_ALL realtime/jobs.cpp)
  target_link_libraries(weft_${name} PRIVATE weft_realtime_harness weft_test_main)
  target_compile_options(weft_${name} PRIVATE -fno-exceptions -fno-rtti -Wconversion -Wshadow ${ARGN}
    $<$<BOOL:${WEFT_WERROR}>:-Werror>)
  add_test(NAME ${name} COMMAND weft_${name})
  set_tests_properties(${name} PROPERTIES LABELS ${name})
endfunction()

add_realtime_test(realtime)
_weft_targets_x86_64(x86_64)
if(x86_64)
  add_realtime_test(realtime_avx2 ${WEFT_AVX2_FLAGS})
  add_realtime_test(realtime_avx512 ${WEFT_AVX512_FLAGS})
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME embedding_snippets COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_snippets.py")
if(WEFT_BUILD_EXAMPLES)
  add_test(NAME dense_layer COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_dense_layer.py"
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:dense_layer>)
  set_tests_properties(dense_layer PROPERTIES LABELS examples)
endif()
