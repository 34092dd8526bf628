# src/cpu.cpp tests the CPU for exactly these. They are cached so that an enclosing project's calls see them.
set(WEFT_AVX2_FLAGS -mavx2 -mfma -mf16c -mbmi -mbmi2 CACHE INTERNAL "")
set(WEFT_AVX512_FLAGS ${WEFT_AVX2_FLAGS} -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl CACHE INTERNAL "")

# weft_dispatch_sources(<target> <source>...)
#
# Adds the sources to the target and, on x86-64, compiles each again for AVX2 and for AVX-512. A function that they
# define with WEFT_DISPATCH, from <weft/dispatch.hpp>, then runs the best copy that the CPU supports.
function(weft_dispatch_sources target)
  if(NOT TARGET "${target}" OR NOT ARGN)
    message(FATAL_ERROR "weft_dispatch_sources takes an existing target, then one or more source files")
  endif()

  # Contraction is off so that the user's scalar code rounds alike in every copy. GCC 12.2's AVX-512 intrinsics
  # initialise variables from themselves, and under LTO no pragma can silence the warning for that.
  set(flags -ffp-contract=off -Wno-init-self)

  _weft_targets_x86_64(x86_64)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    target_sources(${target} PRIVATE "${source}")
    if(x86_64 AND (WEFT_RUNTIME_DISPATCH OR NOT DEFINED WEFT_RUNTIME_DISPATCH))
      # Another target may compile the same file without dispatch.
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_DEFINITIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:WEFT_DISPATCH_BASELINE>")
      _weft_add_copy(${target} "${source}" avx2 WEFT_DISPATCH_COPY=avx2 ${WEFT_AVX2_FLAGS} ${flags})
      _weft_add_copy(${target} "${source}" avx512 WEFT_DISPATCH_COPY=avx512 ${WEFT_AVX512_FLAGS} ${flags})
    endif()
  endforeach()
endfunction()

# x86_64, aarch64, universal (Apple's, of x86-64 and more) or other. It asks the compiler, since CMAKE_SYSTEM_PROCESSOR
# is only what a toolchain file says, or the host's where flags or the compiler's name choose the target.
function(_weft_target_processor result)
  if(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES ";x86_64|x86_64;|ARCHS_STANDARD")
    set(${result} universal PARENT_SCOPE)
    return()
  endif()
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  foreach(processor IN ITEMS x86_64 aarch64)
    check_cxx_source_compiles("static_assert(__${processor}__, \"\");" _WEFT_TARGETS_${processor})
    if(_WEFT_TARGETS_${processor})
      set(${result} ${processor} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} other PARENT_SCOPE)
endfunction()

function(_weft_targets_x86_64 result)
  _weft_target_processor(processor)
  if(processor MATCHES "^(x86_64|universal)$")
    set(${result} ON PARENT_SCOPE)
  else()
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()

# The flags in ARGN. In a universal build, those that choose instructions go to the x86-64 half alone.
function(_weft_x86_flags result)
  _weft_target_processor(processor)
  set(flags ${ARGN})
  if(processor STREQUAL "universal")
    list(TRANSFORM flags REPLACE "^-m" "-Xarch_x86_64;-m")
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Compiles the source once more into the target, with one more definition and the flags in ARGN. The copy is a file
# that includes the source, so it has all of the target's settings, even those made later. `level` is avx2 or avx512.
function(_weft_add_copy target source level definition)
  cmake_path(GET source STEM stem)
  string(SHA1 hash "${source}")
  string(SUBSTRING ${hash} 0 8 hash)
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/weft_copies/${stem}.${hash}.${level}.cpp")
  set(content "#include \"@source@\"  // NOLINT\n")
  _weft_target_processor(processor)
  if(processor STREQUAL "universal")
    set(content "#ifdef __x86_64__\n${content}#endif\n")
  endif()
  file(CONFIGURE OUTPUT "${copy}" CONTENT "${content}" @ONLY)
  _weft_x86_flags(flags ${ARGN})
  set_source_files_properties("${copy}" TARGET_DIRECTORY ${target} PROPERTIES
    COMPILE_DEFINITIONS "${definition}" COMPILE_OPTIONS "${flags}" SKIP_PRECOMPILE_HEADERS ON)
  set_property(TARGET ${target} APPEND PROPERTY _weft_${level}_copies "${copy}")

  # The linker keeps the first definition of an inline function, such as std::min, so the widest copies must come last.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL target_sources ${target}
    PRIVATE $<TARGET_PROPERTY:${target},_weft_avx2_copies> $<TARGET_PROPERTY:${target},_weft_avx512_copies>)")
endfunction()
