/* The variant that a launch asks for. */
#ifndef CLEAT_DRIVER_PROGRAM_KERNEL_VARIANT_H
#define CLEAT_DRIVER_PROGRAM_KERNEL_VARIANT_H

#include "abi/variant.h"
#include "driver/program/kernel.h"

/* `site` is the kernel's on that device. The rest is as for kernel_launch_code. */
Variant kernel_variant(const Kernel *kernel, const KernelSite *site, const Device *device,
                       const Range *range, uint32_t checks);

/* Whether code is made for speed, and not for checks or a debugger. */
bool is_optimized(uint32_t build_flags, uint32_t variant_flags);

/* The bits of an argument in a block, if it has at most 64. */
uint64_t integer_argument(const KernelInfo *kernel, uint32_t index, const void *arguments);

/* Adds a fact about an argument that steers the kernel, if there is room, there is none about it
 * yet, and the value is one that a fact can hold. */
void assume_integer(Variant *variant, const KernelInfo *kernel, uint32_t index, uint64_t value);

#endif
