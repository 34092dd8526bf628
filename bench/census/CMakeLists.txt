# Minutes of compiling, so only `--target weft_census` generates and builds it.
set(groups arithmetic division bits choices conversions functions everyday tables rearranging filters reductions products streams)
if(WEFT_BUILD_OPS)
  list(APPEND groups ops)
endif()

add_executable(weft_census EXCLUDE_FROM_ALL main.cpp)
target_include_directories(weft_census PRIVATE .)
target_link_libraries(weft_census PRIVATE weft::weft)
foreach(group IN LISTS groups)
  add_custom_command(OUTPUT ${group}_weft.cpp ${group}_loop.cpp DEPENDS generate.py table.py VERBATIM
    COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${CMAKE_CURRENT_BINARY_DIR}" ${group})
  target_sources(weft_census PRIVATE ${group}_weft.cpp ${group}_loop.cpp)
  set_source_files_properties(${group}_weft.cpp PROPERTIES COMPILE_OPTIONS "-O2;${arch}")
  set_source_files_properties(${group}_loop.cpp PROPERTIES COMPILE_OPTIONS "${peer_options};-fno-trapping-math;-fno-math-errno")
endforeach()
