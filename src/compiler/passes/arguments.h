/* What a kernel's parameters are, and where each lies in the argument block. */
#ifndef CLEAT_COMPILER_PASSES_ARGUMENTS_H
#define CLEAT_COMPILER_PASSES_ARGUMENTS_H

#include <llvm-c/Types.h>

#include "abi/kernel.h"

ArgumentKind argument_kind(LLVMValueRef kernel, unsigned index);

/* Fills `arguments` and `argument_bytes`. The strings last as long as the kernel's context. False
 * if the block would be larger than MAX_ARGUMENT_BLOCK_BYTES. */
bool describe_arguments(LLVMValueRef kernel, KernelInfo *info);

#endif
