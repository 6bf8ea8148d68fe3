/* The loops that `#pragma unroll` marks without a count. */
#ifndef CLEAT_COMPILER_PASSES_UNROLL_PRAGMAS_H
#define CLEAT_COMPILER_PASSES_UNROLL_PRAGMAS_H

#include "compiler/ir/ir.h"

/* Makes the pragma mean "whole, or not at all", and returns how many loops have it. */
size_t ask_for_whole_unrolling(LLVMValueRef function);

#endif
