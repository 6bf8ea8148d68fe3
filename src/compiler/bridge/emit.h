/* Code generation that keeps a module's own data layout, which LLVM's C interface replaces. */
#ifndef CLEAT_COMPILER_BRIDGE_EMIT_H
#define CLEAT_COMPILER_BRIDGE_EMIT_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/text.h"

/* Appends an object file or assembly to `code`. */
bool module_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType form,
                 Text *code, Text *log);

#ifdef __cplusplus
}
#endif

#endif
