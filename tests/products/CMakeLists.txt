set(cases "${CMAKE_CURRENT_BINARY_DIR}/numpy")
add_custom_command(OUTPUT "${cases}/argsort.npy" DEPENDS numpy_cases.py
  COMMAND "${WEFT_NUMPY_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/numpy_cases.py" "${cases}")
add_custom_target(weft_products_numpy_cases DEPENDS "${cases}/argsort.npy")

weft_add_checks(weft_test_products BATCH 4 SOURCES matmul.cpp numpy.cpp order.cpp scatter.cpp)
foreach(back_end IN ITEMS "" LISTS wider_back_ends)
  string(JOIN _ program weft_test_products ${back_end})
  add_dependencies(${program} weft_products_numpy_cases)
  target_include_directories(${program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
# In a header, since a definition would not match the precompiled one.
file(CONFIGURE OUTPUT numpy_folder.hpp CONTENT "inline constexpr const char* numpy_folder = \"${cases}/\";\n")
weft_leave_to_ci(weft_test_products)
