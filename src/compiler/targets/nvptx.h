/* The back end for NVIDIA's GPUs, which makes PTX, and the parts that it is made of. */
#ifndef CLEAT_COMPILER_TARGETS_NVPTX_H
#define CLEAT_COMPILER_TARGETS_NVPTX_H

#include "compiler/targets/gpu.h"

extern const GpuBackEnd nvptx_back_end;

/* nvptx_math.c */
void nvptx_substitute_builtins(const GpuJob *job, LLVMModuleRef module);
void nvptx_relax_divisions(const GpuJob *job, LLVMModuleRef module);

/* nvptx_warp.c */
void nvptx_gather_whole_warps(LLVMModuleRef module);
void nvptx_lower_primitives(LLVMModuleRef module);
void nvptx_scope_atomics(LLVMModuleRef module);

/* Calls the intrinsic llvm.nvvm.NAME; for floats, if it is overloaded. */
LLVMValueRef nvvm_call(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments);

#endif
