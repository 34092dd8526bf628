# Cross-compiles with the zig in build/zig, for CMAKE_OSX_ARCHITECTURES. It also needs Debian's llvm-19.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 20)
set(CMAKE_OSX_DEPLOYMENT_TARGET 11.0 CACHE STRING "")
set(CMAKE_OSX_SYSROOT "${CMAKE_CURRENT_LIST_DIR}/../build/zig/lib/zig/libc" CACHE PATH "")
set(CMAKE_CXX_COMPILER "${CMAKE_CURRENT_LIST_DIR}/macos-c++")
set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-19)
# llvm-ranlib cannot read a universal archive, which has its index already.
set(CMAKE_RANLIB true)
# Apple's ar would also sort the objects of each processor into an archive of their own.
set(CMAKE_CXX_CREATE_STATIC_LIBRARY "llvm-libtool-darwin-19 -static -no_warning_for_no_symbols -o <TARGET> <OBJECTS>")
