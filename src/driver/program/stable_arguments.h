/* Follows which of a kernel's integer arguments stay the same from launch to launch. */
#ifndef CLEAT_DRIVER_PROGRAM_STABLE_ARGUMENTS_H
#define CLEAT_DRIVER_PROGRAM_STABLE_ARGUMENTS_H

#include "abi/kernel.h"
#include "abi/variant.h"

/* Zeroed at first. It holds the first arguments that steer the kernel. */
typedef struct StableArguments {
    uint64_t run_time;
    struct {
        uint64_t value;
        uint64_t since; /* the run time when it last changed */
    } seen[VARIANT_MAX_FACTS];
} StableArguments;

/* The kernel has run for that much longer with this block of arguments. */
void stable_arguments_note(StableArguments *stable, const KernelInfo *kernel, const void *arguments,
                           uint64_t time);

/* Adds facts about those that have been the same for most of the run time. False if none is new. */
bool stable_arguments_specialize(const StableArguments *stable, const KernelInfo *kernel,
                                 Variant *variant);

#endif
