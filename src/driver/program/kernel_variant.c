/* Gathers the facts about a launch's range and arguments for which its kernel is compiled. */
#include "driver/program/kernel_variant.h"

#include <string.h>

#include "compile_client/variant.h"
#include "driver/program/build.h"
#include "driver/program/distinct_buffers.h"

static void describe_range(const Range *range, Variant *variant)
{
    for (size_t axis = 0; axis < 3; axis++) {
        size_t global = range->global[axis];
        size_t local = range->local[axis];
        if (global > VARIANT_SMALL_LIMIT || range->offset[axis] > VARIANT_SMALL_LIMIT - global)
            variant->flags &= ~(uint32_t)VARIANT_SMALL_RANGE;
        if (local > 1 && global % local != 0)
            variant->flags &= ~(uint32_t)VARIANT_UNIFORM_GROUPS;
        variant->local_size[axis] = (uint32_t)local;
        if (axis > 0 && global >= VARIANT_LONG_SIDE)
            variant->flags |= (axis == 1 ? VARIANT_LONG_Y : VARIANT_LONG_Z) |
                              (range->global[0] < VARIANT_SHORT_SIDE ? VARIANT_SHORT_X : 0);
    }
}

static void describe_arguments(const Kernel *kernel, Variant *variant)
{
    for (uint32_t index = 0; index < kernel->info->arguments.count; index++) {
        const ArgumentState *state = &kernel->arguments[index];
        uint32_t kind = kernel->info->arguments.items[index].kind;
        if (state->may_be_large)
            variant->flags &= ~(uint32_t)VARIANT_SMALL_BUFFERS;
        if ((kind == ARGUMENT_IMAGE || kind == ARGUMENT_SAMPLER) &&
            variant->fact_count < VARIANT_MAX_FACTS)
            variant->facts[variant->fact_count++] = (ArgumentFact){index, state->fact};
    }
}

bool is_optimized(uint32_t build_flags, uint32_t variant_flags)
{
    return (build_flags & (BUILD_OPT_DISABLE | BUILD_DEBUG_INFO)) == 0 &&
           (variant_flags & VARIANT_CHECKED) == 0;
}

uint64_t integer_argument(const KernelInfo *kernel, uint32_t index, const void *arguments)
{
    const ArgumentInfo *argument = &kernel->arguments.items[index];
    const char *bytes = (const char *)arguments + argument->offset;
    uint64_t value = 0;
    if (argument->size == sizeof(uint32_t))
        memcpy(&value, bytes, sizeof(uint32_t));
    else if (argument->size <= sizeof value)
        memcpy(&value, bytes, argument->size);
    return value;
}

void assume_integer(Variant *variant, const KernelInfo *kernel, uint32_t index, uint64_t value)
{
    if (!argument_can_be(kernel, index, value) ||
        (kernel->arguments.items[index].uses & ARGUMENT_STEERS) == 0 ||
        variant->fact_count == VARIANT_MAX_FACTS)
        return;
    for (uint32_t fact = 0; fact < variant->fact_count; fact++) {
        if (variant->facts[fact].index == index)
            return;
    }
    variant->facts[variant->fact_count++] = (ArgumentFact){index, (uint32_t)value};
}

/* A stride of 1 makes the difference between loads and gathers, which is too large to wait for
 * tuning to find. */
static void describe_integers(const Kernel *kernel, const KernelInfo *info, bool takes_all,
                              Variant *variant)
{
    for (uint32_t index = 0; index < info->arguments.count; index++) {
        if (!takes_all && (info->arguments.items[index].uses & ARGUMENT_IS_STRIDE) == 0)
            continue;
        uint64_t value = integer_argument(info, index, kernel->block);
        if (takes_all || value == 1)
            assume_integer(variant, info, index, value);
    }
}

Variant kernel_variant(const Kernel *kernel, const KernelSite *site, const Device *device,
                       const Range *range, uint32_t checks)
{
    const CodePolicy *policy = &device->root->policy;
    Variant variant = {.flags = VARIANT_SMALL_RANGE | VARIANT_SMALL_BUFFERS |
                                VARIANT_UNIFORM_GROUPS | checks};
    describe_range(range, &variant);
    describe_arguments(kernel, &variant);
    if (is_optimized(site->build->binary.flags, checks)) {
        describe_integers(kernel, site->info, policy->is_specialized, &variant);
        variant.flags |= policy->is_quick ? VARIANT_QUICK : 0;
        variant.strategy = policy->strategy;
    }
    if (has_distinct_buffers(kernel, site->info))
        variant.flags |= VARIANT_DISTINCT_BUFFERS;
    variant_fit(&variant, site->info);
    device->hooks->refine_variant(device, (Kernel *)kernel, range, &variant);
    return variant;
}
