/* The pass of retries.c. */
#ifndef CLEAT_COMPILER_PASSES_COOPERATION_RETRIES_H
#define CLEAT_COMPILER_PASSES_COOPERATION_RETRIES_H

#include "compiler/ir/ir.h"

/* Makes a compare-and-swap loop of each that updates local memory until its own store has won. */
void exchange_in_retry_loops(LLVMValueRef kernel);

#endif
