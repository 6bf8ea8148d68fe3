/* Whether a kernel's arguments may alias. */
#ifndef CLEAT_DRIVER_PROGRAM_DISTINCT_BUFFERS_H
#define CLEAT_DRIVER_PROGRAM_DISTINCT_BUFFERS_H

#include "driver/program/kernel.h"

/* Whether VARIANT_DISTINCT_BUFFERS holds. `info` describes the kernel on the launch's device. */
bool has_distinct_buffers(const Kernel *kernel, const KernelInfo *info);

#endif
