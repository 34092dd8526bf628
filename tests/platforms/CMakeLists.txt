# The check-* scripts here build for other systems, and .ci/run calls them. These tests are of what differs there.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR WEFT_TEST_PLATFORM)
  weft_add_checks(weft_test_platform OPTIONS ${WEFT_TEST_BULK_OPTIMIZATION} BATCH 2 SOURCES system_types.cpp stack.cpp)
endif()
