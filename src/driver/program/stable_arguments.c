/* An argument that changes must then stay for as long as the kernel has run so far, so one that
 * keeps changing is hardly ever taken for stable. */
#include "driver/program/stable_arguments.h"

#include "driver/program/kernel_variant.h"

void stable_arguments_note(StableArguments *stable, const KernelInfo *kernel, const void *arguments,
                           uint64_t time)
{
    size_t slot = 0;
    for (uint32_t index = 0; index < kernel->arguments.count && slot < VARIANT_MAX_FACTS; index++) {
        if ((kernel->arguments.items[index].uses & ARGUMENT_STEERS) == 0)
            continue;
        uint64_t value = integer_argument(kernel, index, arguments);
        if (value != stable->seen[slot].value)
            stable->seen[slot].since = stable->run_time;
        stable->seen[slot++].value = value;
    }
    stable->run_time += time;
}

bool stable_arguments_specialize(const StableArguments *stable, const KernelInfo *kernel,
                                 Variant *variant)
{
    uint32_t known = variant->fact_count;
    size_t slot = 0;
    for (uint32_t index = 0; index < kernel->arguments.count && slot < VARIANT_MAX_FACTS; index++) {
        if ((kernel->arguments.items[index].uses & ARGUMENT_STEERS) == 0)
            continue;
        if (stable->seen[slot].since <= stable->run_time / 2)
            assume_integer(variant, kernel, index, stable->seen[slot].value);
        slot++;
    }
    return variant->fact_count > known;
}
