weft_add_checks(weft_test_gathers BATCH 2 SOURCES rearranging.cpp sample.cpp)

add_executable(weft_gathers_with_scipy save_gathers.cpp)
target_compile_options(weft_gathers_with_scipy PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
target_link_libraries(weft_gathers_with_scipy PRIVATE weft::weft)
add_test(NAME weft_gathers_with_scipy COMMAND "${WEFT_NUMPY_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/with_scipy.py"
  ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:weft_gathers_with_scipy>)

weft_leave_to_ci(weft_test_gathers weft_gathers_with_scipy)
