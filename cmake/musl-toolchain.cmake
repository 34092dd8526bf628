# Builds static programs for this processor, with the musl and libc++ of the zig in build/zig.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_HOST_SYSTEM_PROCESSOR})
set(CMAKE_CXX_COMPILER "${CMAKE_CURRENT_LIST_DIR}/musl-c++")
set(CMAKE_CROSSCOMPILING_EMULATOR env)
# zig would ask musl for 16 MiB for each thread, in place of its own 128 KiB.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-z,stack-size=131072)
set(CMAKE_CXX_FLAGS_INIT -DTHREAD_STACK_BYTES=131072)
