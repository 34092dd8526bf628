weft_add_checks(weft_test_values BATCH 5 SOURCES
  casts.cpp complex.cpp functions.cpp quantization.cpp
  integers.cpp masks.cpp elements.cpp generators.cpp shifts.cpp)
weft_add_checks(weft_test_interpreter SOURCES interpreter.cpp)
weft_add_checks(weft_test_idioms BATCH 2 SOURCES idioms.cpp plain_scalars.cpp)
weft_add_checks(weft_test_lanes BATCH 2 SOURCES scalars.cpp wide.cpp)
weft_add_checks(weft_test_fixed_point BATCH 2 SOURCES codes.cpp fixed_point.cpp)
weft_add_checks(weft_test_shapes BATCH 9 SOURCES
  errors.cpp harness.cpp layouts.cpp lifetimes.cpp
  overlap.cpp planes.cpp reference.cpp tensors.cpp windows.cpp)
weft_add_checks(weft_test_sources BATCH 6 SOURCES
  filters.cpp reductions.cpp sources.cpp arrays.cpp resize.cpp short_rows.cpp)
weft_add_checks(weft_test_neighbours BATCH 2 SOURCES loops.cpp stencils.cpp)
weft_add_checks(weft_test_chains BATCH 3 SOURCES chains.cpp schedules.cpp seams.cpp)
weft_add_checks(weft_test_optimized OPTIONS ${WEFT_TEST_OPTIMIZATION} BATCH 3 SOURCES floats.cpp pitfalls.cpp workloads.cpp)
weft_add_checks(weft_test_fast_math OPTIONS ${WEFT_TEST_OPTIMIZATION} -ffast-math SOURCES fast_math.cpp)
weft_leave_to_ci(weft_test_interpreter weft_test_idioms weft_test_lanes weft_test_fixed_point weft_test_sources weft_test_neighbours
  weft_test_chains weft_test_optimized weft_test_fast_math)

add_executable(weft_suite_threads pool.cpp threads.cpp)
target_compile_options(weft_suite_threads PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
target_link_libraries(weft_suite_threads PRIVATE weft_test_main Threads::Threads)
weft_add_to_suite(weft_suite_threads)
set_property(TEST weft_suite_threads APPEND PROPERTY LABELS threads)
foreach(subject IN ITEMS pinned sets ignored)
  add_test(NAME weft_pool_${subject} COMMAND weft_suite_threads --no-skip "--test-case=alone:*${subject}*")
  set_tests_properties(weft_pool_${subject} PROPERTIES LABELS "suite;threads" FAIL_REGULAR_EXPRESSION " 0 passed")
endforeach()
# ThreadSanitizer cannot see the OpenMP runtime's barriers.
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  target_link_libraries(weft_suite_threads PRIVATE OpenMP::OpenMP_CXX)
endif()

add_executable(weft_test_huge EXCLUDE_FROM_ALL huge.cpp)
target_link_libraries(weft_test_huge PRIVATE weft_test_support)
target_compile_options(weft_test_huge PRIVATE -O3 $<$<BOOL:${x86_64}>:-march=native>)
add_custom_target(weft_long_run COMMAND weft_test_huge USES_TERMINAL)

weft_add_checks(weft_test_gathers BATCH 2 SOURCES gathers.cpp sample.cpp)

add_executable(weft_gathers_with_scipy save_gathers.cpp)
target_compile_options(weft_gathers_with_scipy PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
target_link_libraries(weft_gathers_with_scipy PRIVATE weft::weft)
add_test(NAME weft_gathers_with_scipy COMMAND "${WEFT_NUMPY_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/gathers_with_scipy.py"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft_gathers_with_scipy>)

weft_leave_to_ci(weft_test_gathers weft_gathers_with_scipy)
