# The truth is the C library's long double, which is too coarse in MinGW and on Apple's CPUs. The bits are the same.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(accuracy accuracy.cpp)
endif()
weft_add_checks(weft_test_maths BATCH 4 SOURCES ${accuracy} functions.cpp same_bits.cpp scalar_fma.cpp inlined.cpp)
set_source_files_properties(inlined.cpp PROPERTIES COMPILE_OPTIONS "${WEFT_TEST_OPTIMIZATION};-ffp-contract=fast"
  SKIP_PRECOMPILE_HEADERS ON)
add_compile_definitions(ACCURACY_PAGE="${PROJECT_SOURCE_DIR}/docs/accuracy.md")

add_executable(weft_test_every_float EXCLUDE_FROM_ALL every_float.cpp functions.cpp)
target_link_libraries(weft_test_every_float PRIVATE weft_test_main sleef)
target_compile_options(weft_test_every_float PRIVATE -O3 $<$<BOOL:${x86_64}>:-march=native>)
add_custom_target(weft_every_float COMMAND weft_test_every_float USES_TERMINAL)
add_dependencies(weft_long_run weft_every_float)
