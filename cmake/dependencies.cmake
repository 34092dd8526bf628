# Each dependency is the enclosing project's if it has one, else the installed one, else a pinned download.
include(FetchContent)

# The version of an enclosing project's copy may be unknown.
function(_weft_require_version package version oldest)
  if(version AND version VERSION_LESS oldest)
    message(FATAL_ERROR "weft needs ${package} ${oldest} or later, but found ${version}: install a newer one, or "
      "configure with -DCMAKE_DISABLE_FIND_PACKAGE_${package}=ON to download it.")
  endif()
endfunction()

if(NOT TARGET xsimd)
  # Debian files this header-only package under the host's triplet, where a cross build does not look.
  find_package(xsimd CONFIG QUIET PATHS "/usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake/xsimd")
endif()
if(NOT TARGET xsimd)
  FetchContent_Declare(xsimd GIT_REPOSITORY https://github.com/xtensor-stack/xsimd.git GIT_TAG 14.2.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(xsimd)
endif()
_weft_require_version(xsimd "${xsimd_VERSION}" 8.1)

if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG QUIET)
endif()
_weft_require_version(Eigen3 "${Eigen3_VERSION}" 3.4)
if(NOT TARGET Eigen3::Eigen)
  # SOURCE_SUBDIR names a folder with no CMakeLists.txt: Eigen's own would add its BLAS and its install rules.
  FetchContent_Declare(weft_eigen
    GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1 GIT_SHALLOW ON SOURCE_SUBDIR Eigen)
  FetchContent_MakeAvailable(weft_eigen)
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen INTERFACE "${weft_eigen_SOURCE_DIR}")
endif()

if(WEFT_BUILD_TESTS AND NOT TARGET doctest::doctest)
  find_package(doctest CONFIG QUIET)
endif()
if(WEFT_BUILD_TESTS AND NOT TARGET doctest::doctest)
  set(DOCTEST_NO_INSTALL ON)
  FetchContent_Declare(doctest GIT_REPOSITORY https://github.com/doctest/doctest.git GIT_TAG v2.5.2 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(doctest)
endif()

find_package(Threads REQUIRED)
