# The library picks its routines by the CPU, and the kernels here are plain loops, so one build serves.
add_executable(weft_test_trees
  describe.cpp elements.cpp generate.cpp kernels.cpp memory.cpp reference.cpp text.cpp trees.cpp trial.cpp)
target_link_libraries(weft_test_trees PRIVATE weft_test_support)
# Optimised in any build, since a run is worth as much as it has trees. The other flags are the reference's.
target_compile_options(weft_test_trees PRIVATE -O2 -ffp-contract=off -fno-tree-slp-vectorize)
set(flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT flags MATCHES "-fsanitize|-O0" AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_definitions(weft_test_trees PRIVATE MEASURES_STACK=true)
else()
  target_compile_definitions(weft_test_trees PRIVATE MEASURES_STACK=false)
endif()
set_target_properties(weft_test_trees PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY} UNITY_BUILD_BATCH_SIZE 0)
weft_add_to_suite(weft_test_trees)
