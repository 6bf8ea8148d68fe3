/* What the back end for AMD's GPUs needs beyond LLVM's C interface. */
#ifndef CLEAT_COMPILER_BRIDGE_AMDGPU_H
#define CLEAT_COMPILER_BRIDGE_AMDGPU_H

#include <llvm-c/TargetMachine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 8 for gfx801 or carrizo. 0 if LLVM does not know the GPU. */
unsigned amdgpu_generation(const char *name);

/* Has its assembly come with comments, which tell what each function takes. */
void machine_add_comments(LLVMTargetMachineRef machine);

/* For a space whose pointers are about to shrink to 32 bits: those in arrays and structures keep
 * their 64, since sizeof has been worked out with them. */
void module_keep_pointer_slots(LLVMModuleRef module, unsigned space);

/* Moves each alloca to the space that the data layout has for them, behind a cast. */
void module_move_allocas(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

#endif
