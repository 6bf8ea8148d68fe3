/* The CPU target: turns one portable kernel into code with the interface of abi/launch.h. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_H
#define CLEAT_COMPILER_TARGETS_CPU_H

#include <llvm-c/Types.h>

#include "abi/variant.h"
#include "base/wire.h"
#include "compiler/targets/emit.h"

typedef struct CpuJob {
    /* Its module has the `spir` or `spir64` triple, holds only what the kernel reaches, and
     * declares only LLVM's intrinsics and abi/primitives.h. Images, pipes, queues and events are
     * pointers, and samplers are i32. The module is used up, and the caller disposes of it. */
    LLVMValueRef kernel;
    const uint32_t *argument_offsets;
    CpuTarget target;
    Variant variant;
    bool optimize; /* false under -cl-opt-disable */
    EmitForm output;
    const char *symbol_suffix; /* added to the names of the two exported symbols; may be NULL */
    Bytes appendix;            /* follows the CpuCode */
} CpuJob;

/* Appends the output to `code`, and to `report`, unless it is NULL, what the vectorizer did and
 * why. On failure `log` gets the cause. */
bool cpu_compile(const CpuJob *job, Text *code, Text *report, Text *log);

#endif
