/* Edits of debug information that the C interface lacks. Each does nothing without any. */
#ifndef CLEAT_COMPILER_BRIDGE_DEBUG_INFO_H
#define CLEAT_COMPILER_BRIDGE_DEBUG_INFO_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Clang makes a kernel a wrapper around its body. This joins them into one frame. */
void debug_unwrap_kernel(LLVMValueRef kernel);

/* Says that a global variable will lie `offset` bytes after an address that is not yet known. */
void debug_displace_variable(LLVMValueRef variable, uint64_t offset);

/* Says that the global `pointer` holds that address, for all that were displaced since the last
 * such call. */
void debug_anchor_variables(LLVMValueRef pointer);

/* For an alloca that `address` is about to replace: keeps that address in a new alloca, where a
 * debugger finds it throughout the function. The builder is placed after `address`. */
void debug_follow_alloca(LLVMBuilderRef builder, LLVMValueRef variable, LLVMValueRef address);

/* A builder that adds to the unit of a function with debug information. */
LLVMDIBuilderRef debug_builder_for(LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
