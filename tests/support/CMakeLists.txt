add_library(weft_test_main STATIC main.cpp)
target_link_libraries(weft_test_main PUBLIC weft::weft doctest::doctest Threads::Threads)
target_compile_definitions(weft_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(weft_test_main PRIVATE -O0)

add_library(weft_test_support STATIC
  exact/along_axis.cpp exact/arithmetic.cpp exact/array.cpp exact/complex.cpp exact/element.cpp exact/products.cpp
  expect.cpp guarded_memory.cpp input.cpp placement.cpp scenario.cpp trials.cpp values.cpp
  system_posix.cpp system_windows.cpp)
target_link_libraries(weft_test_support PUBLIC weft_test_main)
target_include_directories(weft_test_support PUBLIC ..)
# The reference does most of a test's work, so it is built the same, and fast, whatever the build is probing.
# GCC 12's block vectoriser drops the rounding from a pair of conversions to float and back.
target_compile_options(weft_test_support PRIVATE -O2 -ffp-contract=off -fno-tree-slp-vectorize -fno-sanitize=all)
# <windows.h> takes many common words for macros.
set_source_files_properties(system_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(weft_test_support PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY} UNITY_BUILD_BATCH_SIZE 4)
