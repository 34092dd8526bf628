file(GLOB sources CONFIGURE_DEPENDS *.cpp geometry/*.cpp describe/*.cpp check/*.cpp schedule/*.cpp execute/*.cpp interpreter/*.cpp sources/*.cpp stream/*.cpp
  npy/*.cpp design/*.cpp spectra/*.cpp)
file(GLOB routines CONFIGURE_DEPENDS routines/*.cpp spectra/routines.cpp)
list(REMOVE_ITEM sources ${routines})

# These are compiled as one, so that each width parses the intrinsics once. CMake would not join files with flags of their own.
file(GLOB joined routines/*_routines.cpp)
list(REMOVE_ITEM routines ${joined})
list(TRANSFORM joined REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" joined ${joined})
set(more_routines "${CMAKE_CURRENT_BINARY_DIR}/Unity/more_routines.cpp")
file(CONFIGURE OUTPUT "${more_routines}" CONTENT "@joined@" @ONLY)
list(APPEND routines "${more_routines}")

add_library(weft ${sources} ${routines})
add_library(weft::weft ALIAS weft)
set_target_properties(weft PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  # The headers call into the library throughout, so an enclosing project's hidden default must not apply.
  CXX_VISIBILITY_PRESET default
  UNITY_BUILD ON
  UNITY_BUILD_MODE GROUP)
target_compile_features(weft PUBLIC cxx_std_20)
target_compile_options(weft PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-psabi>)
target_include_directories(weft PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(weft PRIVATE Threads::Threads)

# Only the include path: Debian's xsimd target links a library that does not exist.
get_target_property(xsimd_includes xsimd INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(weft SYSTEM PUBLIC "$<BUILD_INTERFACE:${xsimd_includes}>")

# glibc never unloads a plug-in that has one of GCC's unique symbols.
set(no_unique $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
target_compile_options(weft PRIVATE ${no_unique} INTERFACE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>:${no_unique}>)

# So that a linker can leave out what a program does not use.
target_compile_options(weft PRIVATE -ffunction-sections -fdata-sections)

# Or else GCC would inline no function that has external linkage, in position-independent code.
target_compile_options(weft PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

# An enclosing project's flags must not reorder the library's sums or delete its tests for NaN.
target_compile_options(weft PRIVATE -fno-fast-math -ffp-contract=off)

if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(weft PRIVATE -Wconversion -Wshadow)
endif()
if(WEFT_WERROR)
  target_compile_options(weft PRIVATE -Werror)
endif()

if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  target_compile_options(weft BEFORE PRIVATE $<$<CONFIG:>:-O2>)
endif()
# The loops are vector code as written, so -O3 would only take longer to compile.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "(^| )-O3")
  target_compile_options(weft PRIVATE $<$<CONFIG:Release>:-O2>)
endif()
# On templates, GCC's default collects garbage too often.
target_compile_options(weft PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=800000>)

if(WEFT_PORTABLE)
  target_compile_definitions(weft PUBLIC WEFT_PORTABLE)
endif()

# A user's file may be built for any instruction set, so the library holds the routines for each.
set_source_files_properties(${routines} PROPERTIES COMPILE_DEFINITIONS WEFT_ROUTINES=16)
# Their vectors of four doubles pass only between functions that are built alike.
set_source_files_properties(${routines} PROPERTIES COMPILE_OPTIONS -Wno-psabi)
# On AArch64, GCC would start all the loads of a large butterfly at once, and then spill them.
set_property(SOURCE spectra/routines.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
_weft_targets_x86_64(x86_64)
set(avx512_flags -mavx512f -mavx512bw -mavx512dq -mavx512vl -Wno-init-self)
if(x86_64 AND NOT WEFT_PORTABLE)
  foreach(source IN LISTS routines)
    _weft_add_copy(weft "${source}" avx2 WEFT_ROUTINES=32 -mavx2 -mfma -mno-avx512f)
    _weft_add_copy(weft "${source}" avx512 WEFT_ROUTINES=64 ${avx512_flags})
  endforeach()
endif()

# Each copy has exactly its register width, whatever the enclosing project's flags. Optimised, it shares no helper.
set(compiled "${CMAKE_CURRENT_SOURCE_DIR}/maths/compiled.cpp")
set(dispatched "${CMAKE_CURRENT_SOURCE_DIR}/maths/dispatched.cpp")
target_sources(weft PRIVATE "${compiled}" maths/scalar_fma.cpp)
set_property(SOURCE "${compiled}" "${dispatched}" PROPERTY COMPILE_OPTIONS -O2)
if(x86_64)
  _weft_x86_flags(flags -mfma -mno-avx2)
  set_property(SOURCE "${compiled}" APPEND PROPERTY COMPILE_OPTIONS ${flags})
  _weft_add_copy(weft "${compiled}" avx2 "" -O2 -mavx2 -mfma -mno-avx512f)
  _weft_add_copy(weft "${compiled}" avx512 "" -O2 ${avx512_flags})
  target_sources(weft PRIVATE "${dispatched}")
  _weft_x86_flags(flags -mno-avx)
  set_property(SOURCE "${dispatched}" APPEND PROPERTY COMPILE_OPTIONS ${flags})
  _weft_add_copy(weft "${dispatched}" avx2 "" -O2 -mavx2 -mno-fma -mno-fma4 -mno-avx512f)
endif()

# Headers are most of the work of compiling a file, so these folders are each compiled as one. The files of sources/
# and spectra/ share names, and buffer.cpp and <windows.h> would change what follows them.
foreach(folder IN ITEMS . check describe design execute interpreter npy schedule stream)
  file(GLOB files ${folder}/*.cpp)
  list(FILTER files EXCLUDE REGEX "/(buffer|system_windows)\\.cpp$")
  string(REPLACE . top group ${folder})
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()

# A precompiled header serves only files with the target's flags.
if(WEFT_PRECOMPILE_HEADERS)
  target_precompile_headers(weft PRIVATE <algorithm> <atomic> <cmath> <complex> <cstring> <functional> <numeric> <optional>
    <span> <string> <thread> <vector> execute/copy.hpp schedule/stage.hpp)
  file(GLOB with_own_flags maths/*.cpp ops/tables.cpp)
  set_source_files_properties(${with_own_flags} ${routines} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

if(WEFT_BUILD_OPS)
  add_subdirectory(ops)
endif()
