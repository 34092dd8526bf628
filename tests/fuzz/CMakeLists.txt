set(per_file 100)
math(EXPR last "${WEFT_FUZZ_FIRST} + ${WEFT_FUZZ_COUNT} - 1")
file(GLOB generator CONFIGURE_DEPENDS *.py)

foreach(first RANGE ${WEFT_FUZZ_FIRST} ${last} ${per_file})
  math(EXPR count "${last} - ${first} + 1")
  if(count GREATER per_file)
    set(count ${per_file})
  endif()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/expressions_${first}_${count}.cpp")
  add_custom_command(OUTPUT "${source}" DEPENDS ${generator}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/fuzz.py" --first ${first} --count ${count} --write "${source}")
  list(APPEND sources "${source}")
endforeach()

weft_add_checks(weft_fuzz SOURCES ${sources})
