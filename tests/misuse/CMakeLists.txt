# These only run the compiler, so once is enough: they are labelled `extended` and have nothing to build.
set(includes "$<TARGET_PROPERTY:weft,INTERFACE_INCLUDE_DIRECTORIES>")
foreach(script IN ITEMS messages compile_growth)
  add_test(NAME weft_${script} COMMAND_EXPAND_LISTS
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}.py"
            "${CMAKE_CXX_COMPILER}" -std=c++20 "-I$<JOIN:${includes},;-I>")
  set_tests_properties(weft_${script} PROPERTIES LABELS extended)
endforeach()
