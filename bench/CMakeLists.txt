find_package(benchmark REQUIRED)
include(contenders.cmake)

_weft_targets_x86_64(x86_64)
set(native "")
if(x86_64)
  set(native -march=native)
endif()
set(WEFT_BENCH_ARCH "${native}" CACHE STRING "The contenders' instruction set, such as -march=x86-64-v3 for AVX2")
option(WEFT_BENCH_UNITY "Compile several files as one: quicker to lint, but it changes what is inlined" OFF)
separate_arguments(arch UNIX_COMMAND "${WEFT_BENCH_ARCH}")

weft_add_bench_program(weft_bench main.cpp)
target_link_libraries(weft_bench PRIVATE benchmark::benchmark)
target_compile_definitions(weft_bench PRIVATE
  BENCH_BUILD="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${WEFT_BENCH_ARCH}")

set(everyday everyday/weft.cpp everyday/pictures_weft.cpp everyday/signals_weft.cpp)
weft_add_contender(weft_bench weft SOURCES core/weft.cpp ${everyday} layout/weft.cpp streams/weft.cpp
  threads/weft.cpp jobs/weft_filters.cpp jobs/weft_pixels.cpp jobs/weft_signals.cpp more_jobs/weft_images.cpp
  more_jobs/weft_norms.cpp more_jobs/weft_signals.cpp nesting/weft.cpp short_rows/weft.cpp
  margins/weft.cpp stencils/weft.cpp axes/weft_short.cpp axes/weft_long.cpp natural/weft.cpp
  gathers/weft.cpp products/weft.cpp
  spectra/weft.cpp
  OPTIONS -O2 ${arch} LIBRARIES weft::weft)
set_target_properties(weft_bench_weft PROPERTIES UNITY_BUILD ${WEFT_BENCH_UNITY} UNITY_BUILD_BATCH_SIZE 7)
weft_add_contender(weft_bench weft_run_time SOURCES jobs/weft_run_time.cpp OPTIONS -O2 ${arch} LIBRARIES weft::weft)
weft_add_contender(weft_bench weft_staged SOURCES nesting/weft.cpp OPTIONS -O2 ${arch} -DBENCH_STAGED LIBRARIES weft::weft)
weft_add_contender(weft_bench weft_plain SOURCES core/weft.cpp OPTIONS -O2 ${arch} -DBENCH_PLAIN LIBRARIES weft::weft)
weft_add_contender(weft_bench weft_parallel SOURCES threads/weft.cpp
  OPTIONS -O2 ${arch} -DBENCH_PARALLEL LIBRARIES weft::weft)

# These two name no instruction set, as in a default build.
weft_add_contender(weft_bench weft_dispatched SOURCES dispatch/dispatched.cpp OPTIONS -O2 LIBRARIES weft::weft)
weft_dispatch_sources(weft_bench_weft_dispatched dispatch/functions.cpp)
if(WEFT_BUILD_OPS)
  weft_add_contender(weft_bench weft_ops SOURCES dispatch/ops.cpp OPTIONS -O2 LIBRARIES weft::weft)
endif()

set(loops core/loop.cpp everyday/loop.cpp everyday/pictures_loop.cpp everyday/signals_loop.cpp layout/loop.cpp
  jobs/loop.cpp more_jobs/loop.cpp short_rows/loop.cpp margins/loop.cpp stencils/loop.cpp axes/loop.cpp natural/loop.cpp
  gathers/loop.cpp products/loop.cpp)
list(APPEND peer_options ${arch})
if(x86_64)
  # Neither vector width wins everywhere, so the loops get both.
  weft_add_contender(weft_bench loop:256 SOURCES ${loops} OPTIONS ${peer_options} -mprefer-vector-width=256)
  list(APPEND peer_options -mprefer-vector-width=512)
  # GCC 12 takes the undefined vectors in its own AVX-512 headers for uninitialised variables.
  list(APPEND peer_options -Wno-uninitialized $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
weft_add_contender(weft_bench loop SOURCES ${loops} nesting/loop.cpp streams/loop.cpp threads/loop.cpp spectra/loop.cpp
  OPTIONS ${peer_options})
weft_add_contender(weft_bench hand SOURCES core/avx512.cpp core/neon.cpp OPTIONS ${peer_options})
weft_add_contender(weft_bench eigen SOURCES core/eigen.cpp products/eigen.cpp OPTIONS ${peer_options} LIBRARIES Eigen3::Eigen)

# Debian's libopencv-imgproc-dev has no CMake package.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
weft_add_contender(weft_bench opencv SOURCES core/opencv.cpp jobs/opencv.cpp OPTIONS -O2
  LIBRARIES ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
target_include_directories(weft_bench_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})

find_path(HALIDE_INCLUDE_DIR Halide.h PATH_SUFFIXES halide14)
find_library(HALIDE_LIBRARY Halide14)
if(HALIDE_INCLUDE_DIR AND HALIDE_LIBRARY)
  weft_add_contender(weft_bench halide SOURCES jobs/halide.cpp OPTIONS -O0 ${arch} LIBRARIES ${HALIDE_LIBRARY})
  target_include_directories(weft_bench_halide SYSTEM PRIVATE ${HALIDE_INCLUDE_DIR})
endif()

add_executable(weft_bench_maths maths.cpp)
target_compile_options(weft_bench_maths PRIVATE -O2 ${arch})
target_link_libraries(weft_bench_maths PRIVATE weft::weft benchmark::benchmark sleef)

find_path(LIQUID_INCLUDE_DIR liquid/liquid.h REQUIRED)
find_library(LIQUID_LIBRARY liquid REQUIRED)
weft_add_contender(weft_bench liquid SOURCES streams/liquid.cpp OPTIONS -O2 LIBRARIES ${LIQUID_LIBRARY})
target_include_directories(weft_bench_liquid SYSTEM PRIVATE ${LIQUID_INCLUDE_DIR})

find_path(FFTW_INCLUDE_DIR fftw3.h REQUIRED)
find_library(FFTW_LIBRARY fftw3 REQUIRED)
find_library(FFTWF_LIBRARY fftw3f REQUIRED)
weft_add_contender(weft_bench fftw SOURCES spectra/fftw.cpp OPTIONS ${peer_options} LIBRARIES ${FFTW_LIBRARY} ${FFTWF_LIBRARY})
target_include_directories(weft_bench_fftw SYSTEM PRIVATE ${FFTW_INCLUDE_DIR})

find_path(SOXR_INCLUDE_DIR soxr.h)
find_library(SOXR_LIBRARY soxr)
find_path(SAMPLERATE_INCLUDE_DIR samplerate.h)
find_library(SAMPLERATE_LIBRARY samplerate)
if(SOXR_INCLUDE_DIR AND SOXR_LIBRARY AND SAMPLERATE_INCLUDE_DIR AND SAMPLERATE_LIBRARY)
  add_executable(weft_bench_resamplers streams/resamplers.cpp)
  target_compile_options(weft_bench_resamplers PRIVATE -O2 ${arch})
  target_include_directories(weft_bench_resamplers SYSTEM PRIVATE ${SOXR_INCLUDE_DIR} ${SAMPLERATE_INCLUDE_DIR})
  target_link_libraries(weft_bench_resamplers PRIVATE weft::weft Eigen3::Eigen ${SOXR_LIBRARY} ${SAMPLERATE_LIBRARY})
endif()

add_subdirectory(census)

add_custom_target(weft_compile_time USES_TERMINAL VERBATIM COMMAND_EXPAND_LISTS
  COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/compile_time.py" "${CMAKE_CXX_COMPILER}"
          "$<TARGET_PROPERTY:xsimd,INTERFACE_INCLUDE_DIRECTORIES>" "$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>")
