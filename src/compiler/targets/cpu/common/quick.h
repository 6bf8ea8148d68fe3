/* What the quick variant of a kernel leaves out. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_COMMON_QUICK_H
#define CLEAT_COMPILER_TARGETS_CPU_COMMON_QUICK_H

#include "compiler/targets/cpu/common/cpu.h"
#include "compiler/vectorizer/vectorizer.h"

static inline bool is_quick(const CpuJob *job)
{
    return (job->variant.flags & VARIANT_QUICK) != 0;
}

/* In place of make_plan. */
Plan make_quick_plan(PlanRequest request);

/* Once the regions are inlined. */
void finish_quickly(LLVMModuleRef module, const CpuJob *job, const Plan *plan,
                    LLVMTargetMachineRef machine);

#endif
