/* What every source file of the library shares.
 *
 * CMakeLists.txt compiles a file once for each value of its parameters: T is a scalar type, SPACE
 * an address space, N a number of lanes. The macros here describe a type, and the short forms
 * describe T. All of them work in #if. */
#ifndef CLEAT_BUILTINS_TYPES_H
#define CLEAT_BUILTINS_TYPES_H

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

/* A product is fused with a sum only where the code asks for it. */
#pragma OPENCL FP_CONTRACT OFF

#include "abi/primitives.h"

#define BUILTIN __attribute__((overloadable, always_inline))
#define COLLECTIVE BUILTIN __attribute__((convergent))
#define HELPER static inline BUILTIN

/* Calls of it stay calls until a kernel is compiled, which keeps the library small, and lets a
 * target put its own instruction in their place. */
#define UNEXPANDED __attribute__((overloadable))

/* For a long path that ordinary arguments never take. A kernel keeps one scalar copy of it, so it
 * should not be static, and can use no primitive and no private array. */
#define COLD __attribute__((overloadable, cold, noinline, const))

#define RARELY(condition) __builtin_expect(condition, false)
#define AS(type, value) __builtin_astype(value, type)
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)
#define JOIN3(first, second, third) JOIN(JOIN(first, second), third)

/* Bits, digits of magnitude, is signed, is real, signed and unsigned integers of the same size. */
#define TRAITS_char 8, 7, 1, 0, char, uchar
#define TRAITS_uchar 8, 8, 0, 0, char, uchar
#define TRAITS_short 16, 15, 1, 0, short, ushort
#define TRAITS_ushort 16, 16, 0, 0, short, ushort
#define TRAITS_int 32, 31, 1, 0, int, uint
#define TRAITS_uint 32, 32, 0, 0, int, uint
#define TRAITS_long 64, 63, 1, 0, long, ulong
#define TRAITS_ulong 64, 64, 0, 0, long, ulong
#define TRAITS_half 16, 11, 1, 1, short, ushort
#define TRAITS_float 32, 24, 1, 1, int, uint
#define TRAITS_double 64, 53, 1, 1, long, ulong

#define PICK_BITS(bits, ...) bits
#define PICK_DIGITS(bits, digits, ...) digits
#define PICK_IS_SIGNED(bits, digits, is_signed, ...) is_signed
#define PICK_IS_REAL(bits, digits, is_signed, is_real, ...) is_real
#define PICK_SIGNED(bits, digits, is_signed, is_real, signed_type, ...) signed_type
#define PICK_UNSIGNED(bits, digits, is_signed, is_real, signed_type, unsigned_type) unsigned_type
#define PICK(picker, ...) picker(__VA_ARGS__)

#define BITS_OF(type) PICK(PICK_BITS, JOIN(TRAITS_, type))
#define DIGITS_OF(type) PICK(PICK_DIGITS, JOIN(TRAITS_, type))
#define IS_SIGNED_TYPE(type) PICK(PICK_IS_SIGNED, JOIN(TRAITS_, type))
#define IS_REAL_TYPE(type) PICK(PICK_IS_REAL, JOIN(TRAITS_, type))
#define SIGNED_OF(type) PICK(PICK_SIGNED, JOIN(TRAITS_, type))
#define UNSIGNED_OF(type) PICK(PICK_UNSIGNED, JOIN(TRAITS_, type))

/* For integer types. */
#define LARGEST_OF(type) (~0UL >> (64 - DIGITS_OF(type)))
#define SMALLEST_OF(type) (IS_SIGNED_TYPE(type) ? -(long)LARGEST_OF(type) - 1 : 0L)

#define BITS BITS_OF(T)
#define DIGITS DIGITS_OF(T)
#define IS_SIGNED IS_SIGNED_TYPE(T)
#define IS_REAL IS_REAL_TYPE(T)
#define S SIGNED_OF(T)
#define U UNSIGNED_OF(T)
#define SIGN_BIT ((U)1 << (BITS - 1))

/* A name with its number of lanes, which is left out for 1: float4, vload_half. */
#define LANES_1
#define LANES_2 2
#define LANES_3 3
#define LANES_4 4
#define LANES_8 8
#define LANES_16 16
#define WITH_LANES(name, lanes) JOIN(name, JOIN(LANES_, lanes))
#define TN WITH_LANES(T, N)

/* The language's opaque types, as integers that mangle like them. The compiler converts. */
typedef enum ocl_sampler : uint { NO_SAMPLER = 0 } Sampler;
typedef enum ocl_event : size_t { NO_COPY_EVENT = 0 } CopyEvent;
typedef enum ocl_clkevent : size_t { NO_DEVICE_EVENT = ~(size_t)0 } DeviceEvent;
typedef enum ocl_queue : size_t { NO_DEVICE_QUEUE = 0 } DeviceQueue;
typedef enum ocl_reserveid : uint { NO_RESERVATION = ~0U } Reservation;

#endif
