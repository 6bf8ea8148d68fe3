/* Forgets `restrict` in a kernel whose work-items wait for each other.
 *
 *     define @f(ptr addrspace(3) noalias %tile)      define @f(ptr addrspace(3) %tile)
 *
 * To LLVM `noalias` says that no other thread touches the memory, so it would move loads and stores
 * across a barrier. OpenCL programs mean only that no other pointer does. */
#include "compiler/passes/passes.h"

void drop_restrict(LLVMModuleRef module)
{
    if (LLVMGetNamedFunction(module, "__cleat_barrier") == NULL &&
        LLVMGetNamedFunction(module, "__cleat_sub_group_barrier") == NULL)
        return;
    FOR_FUNCTIONS (function, module) {
        for (unsigned index = 0; index < LLVMCountParams(function); index++)
            ir_remove_attribute(function, index + 1, "noalias");
    }
}
