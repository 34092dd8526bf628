# The rows of docs/migrating.md, each run beside the library that it comes from. Once is enough, so they are `extended`.
add_executable(weft_migrating EXCLUDE_FROM_ALL cmsis.cpp eigen.cpp opencv.cpp tflite.cpp)
target_include_directories(weft_migrating SYSTEM PRIVATE "${OPENCV_INCLUDE_DIR}")
target_link_libraries(weft_migrating PRIVATE Eigen3::Eigen opencv_imgproc "${OPENCV_CORE_LIBRARY}")
weft_compile_as_bulk(weft_migrating)
add_test(NAME migrating COMMAND weft_migrating)

add_executable(weft_migrating_numpy EXCLUDE_FROM_ALL numpy.cpp)
target_link_libraries(weft_migrating_numpy PRIVATE weft::weft)
target_compile_options(weft_migrating_numpy PRIVATE -O0)
add_test(NAME migrating_numpy
  COMMAND "${WEFT_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/compare_numpy.py" $<TARGET_FILE:weft_migrating_numpy>)

set_tests_properties(migrating migrating_numpy PROPERTIES LABELS extended)
add_dependencies(weft_extended weft_migrating weft_migrating_numpy)
