/* LLVM's passes for a kernel whose regions have been wrapped in loops, within a budget. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_COMMON_OPTIMIZE_H
#define CLEAT_COMPILER_TARGETS_CPU_COMMON_OPTIMIZE_H

#include "compiler/targets/cpu/common/generate.h"
#include "compiler/vectorizer/plan/plan.h"

/* For code that is not optimized. */
void inline_regions(LLVMModuleRef module, const Plan *plan, LLVMTargetMachineRef machine);

void optimize_entry(LLVMModuleRef module, const CpuJob *job, const Plan *plan,
                    LLVMTargetMachineRef machine);

/* Of the code generator, for a module that optimize_entry has left. */
Effort affordable_effort(LLVMModuleRef module);

#endif
