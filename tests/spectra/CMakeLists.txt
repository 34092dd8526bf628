# The library does this work, and picks its routines by the CPU, so one build of each program serves.
add_executable(weft_designs_with_scipy print_designs.cpp)
target_compile_options(weft_designs_with_scipy PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
target_link_libraries(weft_designs_with_scipy PRIVATE weft::weft)
add_test(NAME weft_designs_with_scipy COMMAND "${WEFT_NUMPY_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/with_scipy.py"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft_designs_with_scipy>)
weft_leave_to_ci(weft_designs_with_scipy)

add_executable(weft_spectra_tests designs.cpp expressions.cpp streams.cpp transforms.cpp)
weft_compile_as_bulk(weft_spectra_tests)
target_link_libraries(weft_spectra_tests PRIVATE weft_test_support)
set_target_properties(weft_spectra_tests PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY})
weft_add_to_suite(weft_spectra_tests)
weft_leave_to_ci(weft_spectra_tests)
