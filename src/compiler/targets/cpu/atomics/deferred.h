/* Gives deferred atomic operations their meaning: see vectorizer/plan/deferred.h. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_ATOMICS_DEFERRED_H
#define CLEAT_COMPILER_TARGETS_CPU_ATOMICS_DEFERRED_H

#include "compiler/ir/build.h"

/* Call it last. What a function defers, it keeps on its stack and
 * finishes before it returns. */
void lower_deferred_atomics(LLVMModuleRef module);

#endif
