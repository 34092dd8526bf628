set(WEFT_TEST_OPTIMIZATION -O2 CACHE STRING "Optimisation of the tests that are about what the optimiser may do")
set(WEFT_TEST_BULK_OPTIMIZATION -O0 CACHE STRING "Optimisation of the other tests and of the random expressions")
option(WEFT_TEST_UNITY "Compile several test files as one, so that the headers are parsed less often" ON)
set(WEFT_FUZZ_FIRST 1 CACHE STRING "The number of the first random expression")
set(WEFT_FUZZ_COUNT 40 CACHE STRING "How many random expressions each back end checks")

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# The tests are mostly templates, on which GCC's default collects garbage too often.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)

add_subdirectory(support)

add_custom_target(weft_suite)

# Makes a test program part of a suite: the plain one, or the one that the optional label names.
function(weft_add_to_suite program)
  set(label ${ARGN})
  if(label)
    set_target_properties(${program} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(weft_suite_${label} ${program})
  else()
    set(label suite)
    add_dependencies(weft_suite ${program})
  endif()
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES LABELS ${label})
endfunction()

# On x86-64 the suite has copies for the wider instruction sets, which share the library and the reference.
_weft_targets_x86_64(x86_64)
if(x86_64)
  set(wider_back_ends avx2 avx512)
  add_custom_target(weft_suite_avx2)
  add_custom_target(weft_suite_avx512)
endif()

# weft_add_checks(<name> OPTIONS <flag>... SOURCES <file>... [BATCH <files compiled as one>])
function(weft_add_checks name)
  cmake_parse_arguments(arg "" BATCH "OPTIONS;SOURCES" ${ARGN})
  foreach(back_end IN ITEMS "" LISTS wider_back_ends)
    string(JOIN _ program ${name} ${back_end})
    string(TOUPPER WEFT_${back_end}_FLAGS flags)
    add_executable(${program} ${arg_SOURCES})
    target_compile_options(${program} PRIVATE ${arg_OPTIONS} ${${flags}})
    target_link_libraries(${program} PRIVATE weft_test_support)
    if(arg_BATCH)
      set_target_properties(${program} PROPERTIES UNITY_BUILD ${WEFT_TEST_UNITY} UNITY_BUILD_BATCH_SIZE ${arg_BATCH})
    endif()
    weft_add_to_suite(${program} ${back_end})
  endforeach()
endfunction()

add_subdirectory(unit)
add_subdirectory(fuzz)
add_subdirectory(misuse)

if(WEFT_BUILD_OPS)
  add_subdirectory(ops)
endif()
if(WEFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
add_subdirectory(docs)
