# The toolchain for 32-bit x86. Floating point is done in SSE registers, as in the 64-bit build, so
# that both round alike. -Wno-psabi silences a note about compilers older than GCC 11.
set(CMAKE_C_FLAGS_INIT "-m32 -msse2 -mfpmath=sse -Wno-psabi")
