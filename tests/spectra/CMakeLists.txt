# The library does this work, and picks its routines by the CPU, so one build of each program serves.
add_executable(weft_designs_with_scipy print_designs.cpp)
target_compile_options(weft_designs_with_scipy PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
target_link_libraries(weft_designs_with_scipy PRIVATE weft::weft)
add_test(NAME weft_designs_with_scipy COMMAND "${WEFT_NUMPY_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/with_scipy.py"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft_designs_with_scipy>)
weft_leave_to_ci(weft_designs_with_scipy)
