/* Chooses the blocks in which a GPU runs a range. */
#ifndef CLEAT_DRIVER_DEVICES_GPU_COMMON_BLOCK_H
#define CLEAT_DRIVER_DEVICES_GPU_COMMON_BLOCK_H

#include "driver/devices/gpu/common/gpu.h"

/* The work-group's size, unless the kernel cannot observe that and another is quicker. */
void choose_block(const Gpu *gpu, const Launch *launch, const GpuKernel *code, size_t block[3]);

/* The hook. */
void gpu_choose_local_size(const Device *device, size_t limit, Range *range);

#endif
