/* What x86 offers the exponential functions for scaling by powers of two. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_X86_SCALE_H
#define CLEAT_COMPILER_TARGETS_CPU_X86_SCALE_H

#include <llvm-c/Types.h>

/* For AVX-512, before the built-in functions are inlined. */
void substitute_scaling(LLVMModuleRef module);

/* For AVX2 and up, at the same time: lets them take fractional powers from tables in registers. */
void allow_tables(LLVMModuleRef module);

/* After all optimization. */
void lower_scaling(LLVMValueRef function);

#endif
