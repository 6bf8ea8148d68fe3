/* LLVM's machines and code generators for a processor. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_COMMON_GENERATE_H
#define CLEAT_COMPILER_TARGETS_CPU_COMMON_GENERATE_H

#include "compiler/targets/cpu/common/cpu.h"

typedef enum Effort {
    EFFORT_NONE,
    EFFORT_LOW,     /* as the next, and loops keep their counters */
    EFFORT_BOUNDED, /* without what takes time for each value in each block */
    EFFORT_FULL,
    EFFORT_COUNT,
} Effort;

/* It lasts as long as the process. */
LLVMTargetMachineRef cpu_machine(const CpuBackEnd *back_end, CpuTarget target, bool optimize);

/* Appends the job's output, which is an object or assembly, to `code`. */
void generate_code(const CpuJob *job, Effort effort, LLVMModuleRef module, Text *code);

#endif
