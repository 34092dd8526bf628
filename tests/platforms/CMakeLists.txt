# The check-* scripts here build for other systems, and .ci/run calls them. These tests are of what differs there.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR WEFT_TEST_PLATFORM)
  weft_add_checks(weft_test_platform BATCH 2 SOURCES system_types.cpp stack.cpp)
endif()

# Neither qemu nor the sanitizers can follow a fork among threads.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_executable(weft_test_process pool_in_a_process.cpp)
  target_compile_options(weft_test_process PRIVATE ${WEFT_TEST_BULK_OPTIMIZATION})
  target_link_libraries(weft_test_process PRIVATE weft_test_main Threads::Threads)
  weft_add_to_suite(weft_test_process)
endif()
