/* Tells LLVM's unroller which loops pay on a GPU. */
#ifndef CLEAT_COMPILER_BRIDGE_UNROLL_H
#define CLEAT_COMPILER_BRIDGE_UNROLL_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For a function whose loops are simplified and rotated. A short loop gets `copies` of its body. A
 * loop's own pragma stands. */
void mark_loops_to_unroll(LLVMValueRef function, unsigned copies);

#ifdef __cplusplus
}
#endif

#endif
