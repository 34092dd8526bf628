# The programs of an old release, which `check` unpacks into RELEASE, built against an installed weft.
cmake_minimum_required(VERSION 3.21)
project(compatibility CXX)
enable_testing()
option(WITH_PROGRAMS "Build the release's consumer and examples too, and run its tests of them" OFF)
find_package(weft REQUIRED)
find_package(doctest REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB pages "${RELEASE}/README.md" "${RELEASE}/docs/*.md")
# That page quotes the consumer.
list(REMOVE_ITEM pages "${RELEASE}/docs/embedding.md")
add_custom_command(OUTPUT manual.cpp
  COMMAND Python3::Interpreter "${RELEASE}/tests/docs/snippets.py" generate manual.cpp ${pages} VERBATIM)
add_executable(manual manual.cpp "${RELEASE}/tests/embedding/main.cpp")
target_include_directories(manual PRIVATE "${RELEASE}/tests/docs")
target_link_libraries(manual PRIVATE weft::weft doctest::doctest)
add_test(NAME manual COMMAND manual)

if(NOT WITH_PROGRAMS)
  return()
endif()

add_subdirectory("${RELEASE}/tests/embedding/consumer" consumer)


# The consumer has tried CPU dispatch, so the examples need no copies.
set(WEFT_RUNTIME_DISPATCH OFF)
add_subdirectory("${RELEASE}/examples" examples)
add_test(NAME dense_layer
  COMMAND Python3::Interpreter "${RELEASE}/tests/embedding/check_dense_layer.py" $<TARGET_FILE:dense_layer>)
file(GLOB tests RELATIVE "${RELEASE}/tests/examples" "${RELEASE}/tests/examples/test_*.py")
list(TRANSFORM tests REPLACE "^test_(.*)\\.py$" "\\1")
foreach(example IN LISTS tests)
  add_test(NAME ${example}
    COMMAND Python3::Interpreter -B "${RELEASE}/tests/examples/test_${example}.py" $<TARGET_FILE:${example}>)
endforeach()
