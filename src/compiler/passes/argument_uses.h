/* What kernels do with their arguments, by which the driver chooses variants. */
#ifndef CLEAT_COMPILER_PASSES_ARGUMENT_USES_H
#define CLEAT_COMPILER_PASSES_ARGUMENT_USES_H

#include <llvm-c/Types.h>

#include "abi/kernel.h"

/* Fills in `uses` for the arguments of all the kernels that `info` describes. */
void describe_argument_uses(LLVMModuleRef module, ProgramInfo *info);

#endif
