# Each dependency is the enclosing project's if it has one, else the installed one, else a download that is pinned by
# its hash.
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
  FetchContent_Declare(xsimd URL https://github.com/xtensor-stack/xsimd/archive/14.2.0.tar.gz
    URL_HASH SHA256=21e841ab684b05331e81e7f782431753a029ef7b7d9d6d3ddab837e7782a40ee)
  FetchContent_MakeAvailable(xsimd)
endif()
_weft_require_version(xsimd "${xsimd_VERSION}" 8.1)

# The library itself needs no Eigen.
if((WEFT_BUILD_TESTS OR WEFT_BUILD_EXAMPLES OR WEFT_BUILD_BENCH) AND NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 CONFIG QUIET)
  _weft_require_version(Eigen3 "${Eigen3_VERSION}" 3.4)
  if(NOT TARGET Eigen3::Eigen)
    # SOURCE_SUBDIR names a folder with no CMakeLists.txt: Eigen's own would add its BLAS and its install rules.
    FetchContent_Declare(weft_eigen URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
      URL_HASH SHA256=e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec SOURCE_SUBDIR Eigen)
    FetchContent_MakeAvailable(weft_eigen)
    add_library(Eigen3::Eigen INTERFACE IMPORTED)
    target_include_directories(Eigen3::Eigen INTERFACE "${weft_eigen_SOURCE_DIR}")
  endif()
endif()

if(WEFT_BUILD_TESTS AND NOT TARGET doctest::doctest)
  find_package(doctest CONFIG QUIET)
endif()
if(WEFT_BUILD_TESTS AND NOT TARGET doctest::doctest)
  set(DOCTEST_NO_INSTALL ON)
  FetchContent_Declare(doctest URL https://github.com/doctest/doctest/archive/v2.5.2.zip
    URL_HASH SHA256=988fd276cd1c2786790776cd8d9715766d21b45718256bff123a30379a6352a7)
  FetchContent_MakeAvailable(doctest)
endif()

find_package(Threads REQUIRED)
