/* The facts about a launch that only code for the CPU uses. */
#include "driver/devices/cpu/variant.h"

static bool has_few_items(const Range *range, const Variant *variant, const Device *device)
{
    uint64_t limit = 2 * (uint64_t)device->thread_count;
    uint64_t items = 1;
    for (size_t axis = 0; axis < 3 && items <= limit; axis++) {
        if (range->global[axis] > limit || variant->local_size[axis] > 1)
            return false;
        items *= range->global[axis];
    }
    return items <= limit;
}

void cpu_refine_variant(const Device *device, Kernel *kernel, const Range *range, Variant *variant)
{
    (void)kernel;
    if (has_few_items(range, variant, device))
        variant->flags |= VARIANT_FEW_ITEMS;
}
