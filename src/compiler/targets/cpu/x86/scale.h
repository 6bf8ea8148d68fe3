/* AVX-512's instruction that scales by a power of two, for the exponential functions. */
#ifndef CLEAT_COMPILER_TARGETS_CPU_X86_SCALE_H
#define CLEAT_COMPILER_TARGETS_CPU_X86_SCALE_H

#include <llvm-c/Types.h>

/* Before the built-in functions are inlined. */
void substitute_scaling(LLVMModuleRef module);

/* After all optimization. */
void lower_scaling(LLVMValueRef function);

#endif
