/* Hides `restrict` from LLVM in a kernel whose work-items wait for each other.
 *
 *     define @f(ptr noalias %tile)    ->    define @f(ptr "cleat-restrict" %tile)
 *
 * To LLVM `noalias` says that no other thread touches the memory, so it would move loads and stores
 * across a barrier. OpenCL programs mean only that no other pointer does, which
 * alias_scopes.c tells it later. */
#include <string.h>

#include "compiler/passes/alias_scopes.h"
#include "compiler/passes/passes.h"

void drop_restrict(LLVMModuleRef module)
{
    if (LLVMGetNamedFunction(module, "__cleat_barrier") == NULL &&
        LLVMGetNamedFunction(module, "__cleat_sub_group_barrier") == NULL)
        return;
    LLVMAttributeRef mark = LLVMCreateStringAttribute(
        LLVMGetModuleContext(module), ATTRIBUTE_RESTRICT, strlen(ATTRIBUTE_RESTRICT), "", 0);
    FOR_FUNCTIONS (function, module) {
        for (unsigned position = 1; position <= LLVMCountParams(function); position++) {
            if (ir_attribute(function, position, "noalias") == NULL)
                continue;
            ir_remove_attribute(function, position, "noalias");
            LLVMAddAttributeAtIndex(function, position, mark);
        }
    }
}
