/* A flat kernel's blocks need not be its work-groups. Those that do not divide the range leave
 * edges, whose launches each take as long as a wave of blocks, and so need many waves beside. */
#include "driver/devices/gpu/common/block.h"

#include <string.h>

enum {
    GOOD_BLOCK = 256,
    SMALLEST_GOOD_BLOCK = 64,
    BLOCKS_PER_PROCESSOR = 32, /* no more are resident at once, however small */
    TILE_WIDTH = 4,
    SEVERAL_WAVES = 4,
    MANY_WAVES = 32,

    /* A kernel that leaves room for so many is simple enough that starting its blocks takes a part
     * of its time, and that larger blocks displace no work-items. */
    MANY_RESIDENT_ITEMS = 1536,
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t room_along(const Device *device, unsigned axis, size_t room)
{
    return smaller(room, device->capabilities.max_work_item_sizes[axis]);
}

/* The largest divisor up to `limit`; but one of whole sub-groups, if there is any. */
static size_t best_divisor(size_t number, size_t limit, size_t sub_group)
{
    for (size_t size = limit - limit % sub_group; size > 0; size -= sub_group) {
        if (number % size == 0)
            return size;
    }
    size_t size = smaller(number, limit);
    while (size > 1 && number % size != 0)
        size--;
    return size > 1 ? size : 1;
}

void gpu_choose_local_size(const Device *device, size_t limit, Range *range)
{
    size_t room = smaller(limit, GOOD_BLOCK);
    for (unsigned axis = 0; axis < range->dimensions; axis++) {
        range->local[axis] = best_divisor(range->global[axis], room_along(device, axis, room),
                                          device->capabilities.sub_group_size);
        room /= range->local[axis];
    }
}

/* A block of at most `room` work-items and `width` along x, which then extends along `second`. */
static void fill_block(const Gpu *gpu, const Range *range, size_t room, size_t width,
                       unsigned second, size_t block[3])
{
    const unsigned order[] = {0, second, 3 - second};
    for (size_t place = 0; place < COUNT_OF(order); place++) {
        unsigned axis = order[place];
        size_t side = room_along(&gpu->device, axis, axis == 0 ? width : room);
        side = smaller(side, range->global[axis]);
        block[axis] = side > 1 ? side : 1;
        room /= block[axis];
    }
}

/* The application's are too large for the kernel's registers, or so small and so many that they
 * would leave most of the GPU idle. */
static bool has_poor_groups(const Gpu *gpu, const GpuKernel *code, const Range *range)
{
    size_t items = range_group_size(range);
    return items > code->max_group_size ||
           (items < SMALLEST_GOOD_BLOCK &&
            range_work_items(range) / items >
                (uint64_t)BLOCKS_PER_PROCESSOR * gpu->device.capabilities.max_compute_units);
}

static bool has_waves(const Gpu *gpu, const Range *range, unsigned waves)
{
    return range_work_items(range) / waves >= gpu->resident_items;
}

/* Lays warps along the axis on which the kernel's accesses are neighbours. Where there are two, as
 * in a transposition, a block is a tile. If that axis is not x, it gains manyfold. */
static bool choose_dense_block(const Gpu *gpu, const GpuKernel *code, const Range *range,
                               size_t block[3])
{
    const bool *is_dense = code->is_dense_along;
    bool turns = is_dense[1] || is_dense[2];
    size_t warp = gpu->device.capabilities.sub_group_size;
    bool widens = is_dense[0] && range->local[0] < smaller(warp, range->global[0]);
    if (code->max_group_size < GOOD_BLOCK || !(turns || widens))
        return false;
    unsigned second = is_dense[2] ? 2 : 1;
    size_t tile_width = is_dense[0] ? TILE_WIDTH : 1;
    fill_block(gpu, range, GOOD_BLOCK, turns ? tile_width : warp, second, block);
    bool divides = true;
    for (unsigned axis = 0; axis < 3; axis++)
        divides &= range->global[axis] % block[axis] == 0;
    return block[0] * block[second] >= SMALLEST_GOOD_BLOCK &&
           (divides ? range_work_items(range) >= gpu->resident_items / SEVERAL_WAVES
                    : has_waves(gpu, range, turns ? SEVERAL_WAVES : MANY_WAVES));
}

/* Joins neighbouring blocks in such a way that warps keep their work-items. */
static void join_blocks(const Gpu *gpu, const GpuKernel *code, const Range *range, size_t block[3])
{
    size_t items = block[0] * block[1] * block[2];
    if (code->resident_items < MANY_RESIDENT_ITEMS ||
        items % gpu->device.capabilities.sub_group_size != 0 ||
        !has_waves(gpu, range, SEVERAL_WAVES))
        return;
    unsigned axis = block[2] > 1 ? 2 : block[1] > 1;
    size_t side = smaller(code->max_group_size, GOOD_BLOCK) / items * block[axis];
    size_t factor =
        smaller(room_along(&gpu->device, axis, side), range->global[axis]) / block[axis];
    while (factor > 1 && range->global[axis] % (factor * block[axis]) != 0 &&
           !has_waves(gpu, range, MANY_WAVES))
        factor--;
    block[axis] *= factor > 1 ? factor : 1;
}

void choose_block(const Gpu *gpu, const Launch *launch, const GpuKernel *code, size_t block[3])
{
    const Range *range = &launch->range;
    bool is_flat = (launch->kernel->flags & KERNEL_USES_GROUPS) == 0;
    if (is_flat && choose_dense_block(gpu, code, range, block))
        return;
    memcpy(block, range->local, sizeof range->local);
    if (!is_flat)
        return;
    if (has_poor_groups(gpu, code, range)) {
        size_t room = smaller(code->max_group_size, GOOD_BLOCK);
        fill_block(gpu, range, room, room, 1, block);
    }
    join_blocks(gpu, code, range, block);
}
