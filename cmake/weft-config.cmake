include(CMakeFindDependencyMacro)
find_dependency(Threads)
if(NOT TARGET xsimd)
  # Debian files this header-only package under the host's triplet, where a cross build does not look.
  find_dependency(xsimd CONFIG PATHS "/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake/xsimd")
endif()

if(NOT TARGET weft::weft)
  include("${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake")
  # Only the include path: Debian's xsimd target links a library that does not exist.
  get_target_property(_weft_xsimd_includes xsimd INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(weft::weft INTERFACE ${_weft_xsimd_includes})
  unset(_weft_xsimd_includes)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/weft-dispatch.cmake")
