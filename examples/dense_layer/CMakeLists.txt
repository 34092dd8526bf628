add_executable(dense_layer main.cpp)
weft_dispatch_sources(dense_layer activate.cpp)
target_link_libraries(dense_layer PRIVATE weft::weft Eigen3::Eigen)
