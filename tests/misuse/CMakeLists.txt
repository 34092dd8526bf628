# These only run the compiler, so once is enough: they are labelled `extended` and have nothing to build.
add_custom_target(weft_extended)
add_dependencies(weft_extended weft_test_values weft_test_idioms weft_test_chains weft_test_optimized)

set(includes "$<TARGET_PROPERTY:weft,INTERFACE_INCLUDE_DIRECTORIES>")
foreach(script IN ITEMS messages compile_growth)
  add_test(NAME weft_${script} COMMAND_EXPAND_LISTS
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}.py"
            "${CMAKE_CXX_COMPILER}" -std=c++20 "-I$<JOIN:${includes},;-I>")
  set_tests_properties(weft_${script} PROPERTIES LABELS extended)
endforeach()
