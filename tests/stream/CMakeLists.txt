# The references are plain floating loops, which must round each step.
set(options ${WEFT_TEST_BULK_OPTIMIZATION} -ffp-contract=off)

# The library picks these objects' routines by the CPU, whatever the caller's flags, so one build serves.
add_executable(weft_stream_tests delay.cpp fir.cpp iir.cpp outputs.cpp scipy.cpp)
target_compile_definitions(weft_stream_tests PRIVATE SCIPY_CASES="${CMAKE_CURRENT_SOURCE_DIR}/scipy_cases.txt")
target_compile_options(weft_stream_tests PRIVATE ${options})
target_link_libraries(weft_stream_tests PRIVATE weft_test_support)
set_target_properties(weft_stream_tests PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY})
weft_add_to_suite(weft_stream_tests)

weft_add_checks(weft_test_scan OPTIONS ${options} SOURCES scan.cpp)
