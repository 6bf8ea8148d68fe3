/* Leaves passes out of LLVM's own pipelines, for optimizing and for generating code. */
#ifndef CLEAT_COMPILER_BRIDGE_GATE_H
#define CLEAT_COMPILER_BRIDGE_GATE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Until the next call. `names` ends with NULL and must last; NULL itself skips nothing. */
void skip_passes(LLVMModuleRef module, const char *const *names);

#ifdef __cplusplus
}
#endif

#endif
