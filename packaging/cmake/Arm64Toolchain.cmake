# Debian's cross compiler for arm64, with that architecture's libraries installed beside the host's.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
# GCC would note at every pair of doubles that its way of passing them changed in release 10.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
