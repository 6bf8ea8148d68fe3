/* Gathers and permutations on x86. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_X86_MEMORY_UNIT_H
#define CLEAT_COMPILER_TARGETS_CPU_X86_MEMORY_UNIT_H

#include "abi/variant.h"
#include "compiler/vectorizer/plan/memory_unit.h"

MemoryUnit x86_memory_unit(CpuTarget target);

#endif
