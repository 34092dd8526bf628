# The library picks these objects' routines by the CPU, whatever the caller's flags, so one build serves.
add_executable(weft_stream_tests delay.cpp fir.cpp iir.cpp outputs.cpp resampler.cpp scipy.cpp)
target_compile_definitions(weft_stream_tests PRIVATE SCIPY_CASES="${CMAKE_CURRENT_SOURCE_DIR}/scipy_cases.txt")
weft_compile_as_bulk(weft_stream_tests)
target_link_libraries(weft_stream_tests PRIVATE weft_test_support)
set_target_properties(weft_stream_tests PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY})
weft_add_to_suite(weft_stream_tests)

weft_add_checks(weft_test_scan SOURCES scan.cpp)
weft_leave_to_ci(weft_test_scan)
