find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(example IN ITEMS vignette camera preprocess palette mixer resampler fm_receiver spectrogram denoise)
  if(TARGET ${example})
    add_test(NAME example_${example}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${example}.py
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${example}>)
    set_tests_properties(example_${example} PROPERTIES LABELS examples)
  endif()
endforeach()
