file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
# tests/embedding checks that page.
list(REMOVE_ITEM pages ${PROJECT_SOURCE_DIR}/docs/embedding.md)
if(NOT WEFT_BUILD_OPS)
  list(REMOVE_ITEM pages ${PROJECT_SOURCE_DIR}/docs/ops.md)
endif()

set(script ${CMAKE_CURRENT_SOURCE_DIR}/snippets.py)
add_custom_command(OUTPUT snippets.cpp
  COMMAND Python3::Interpreter ${script} generate snippets.cpp ${pages}
  DEPENDS ${script} ${pages}
  VERBATIM)
add_executable(weft_docs_snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp)
target_include_directories(weft_docs_snippets PRIVATE .)
target_compile_options(weft_docs_snippets PRIVATE -Wno-unused-variable -Wno-unused-but-set-variable)
weft_compile_as_bulk(weft_docs_snippets)

add_test(NAME docs_snippets COMMAND weft_docs_snippets)
add_test(NAME docs_quotations COMMAND Python3::Interpreter ${script} check-quotations ${pages})
set_tests_properties(docs_snippets docs_quotations PROPERTIES LABELS docs)
