/* The machine code and program-scope variables of an executable, made when a launch first needs
 * them. Any number of threads may ask at once. */
#ifndef CLEAT_DRIVER_PROGRAM_BUILD_CODE_H
#define CLEAT_DRIVER_PROGRAM_BUILD_CODE_H

#include "driver/program/code_choice.h"

/* The choice for `wanted`, or for a more general variant if the kernel has too many. It may have no
 * code yet: see tiers.h. `kernel` is one of the build's. NULL if memory ran out. */
CodeChoice *build_choice_for(Build *build, const KernelInfo *kernel, Variant *wanted);

/* The initialized block of a program that has such variables, or NULL with the cause. */
void *build_globals(Build *build, Text *reason);

void build_unload_code(Build *build);

#endif
