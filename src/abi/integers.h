/* The fixed-width integer types, for headers that both C and OpenCL C include. */
#ifndef CLEAT_ABI_INTEGERS_H
#define CLEAT_ABI_INTEGERS_H

#ifdef __OPENCL_C_VERSION__
typedef int int32_t;
typedef long int64_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
#else
#include <stdbool.h>
#include <stdint.h>
#endif

#endif
