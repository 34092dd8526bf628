add_executable(weft_npy_tests files.cpp)
target_compile_definitions(weft_npy_tests PRIVATE NPY_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
weft_compile_as_bulk(weft_npy_tests)
target_link_libraries(weft_npy_tests PRIVATE weft_test_support)
weft_add_to_suite(weft_npy_tests)

add_executable(weft_npy_copy copy.cpp)
target_compile_options(weft_npy_copy PRIVATE -O0)
target_link_libraries(weft_npy_copy PRIVATE weft::weft)
add_test(NAME npy_with_numpy COMMAND "${WEFT_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/with_numpy.py"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft_npy_copy>)
set_tests_properties(npy_with_numpy PROPERTIES LABELS numpy)

# The reader is compiled again, so that libFuzzer sees its branches.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  file(GLOB reader CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/npy/*.cpp")
  add_executable(weft_npy_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp ${reader})
  target_compile_options(weft_npy_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_options(weft_npy_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(weft_npy_fuzzer PRIVATE weft::weft)

  set(corpus "${CMAKE_CURRENT_BINARY_DIR}/corpus")
  add_custom_command(TARGET weft_npy_fuzzer POST_BUILD
    COMMAND "${WEFT_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/seeds.py" "${corpus}")
  set(fuzz weft_npy_fuzzer "${corpus}" -max_len=2048 -malloc_limit_mb=64 -timeout=10)
  add_custom_target(weft_npy_fuzz COMMAND ${fuzz} -max_total_time=600 USES_TERMINAL)
  if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
    add_dependencies(weft_suite weft_npy_fuzzer)
    set_target_properties(weft_npy_fuzzer PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME weft_npy_fuzzer COMMAND ${fuzz} -runs=5000 -seed=1)
    set_tests_properties(weft_npy_fuzzer PROPERTIES LABELS suite)
  endif()
endif()
