# Shared by the benchmarks and the instruction budgets.

# weft_add_contender(<program> <name> SOURCES <file>... OPTIONS <flag>... [LIBRARIES <target>...])
#
# Compiles the sources, which are relative to bench/, with flags of their own, and links their kernels into the program
# under the contender's name. The objects form the target <program>_<name>, with `_` for a `:`.
function(weft_add_contender program name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS;LIBRARIES")
  string(MAKE_C_IDENTIFIER "${program}_${name}" target)
  list(TRANSFORM arg_SOURCES PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  add_library(${target} OBJECT ${arg_SOURCES})
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_compile_definitions(${target} PRIVATE NDEBUG BENCH_CONTENDER="${name}")
  target_compile_options(${target} PRIVATE ${arg_OPTIONS})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES})
  target_link_libraries(${program} PRIVATE ${target})
endfunction()

function(weft_add_bench_program program main)
  set(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  add_executable(${program} ${main} "${root}/harness/catalogue.cpp" "${root}/harness/workbench.cpp")
  target_include_directories(${program} PRIVATE "${root}")
  target_link_libraries(${program} PRIVATE weft::weft)
endfunction()

# weft gets -O2 and its peers -O3. They may not contract, so that all compute the same floats.
set(peer_options -O3 -ffp-contract=off)
