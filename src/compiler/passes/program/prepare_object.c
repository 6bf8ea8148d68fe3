/* Settles what belongs to one compilation, before it is linked with others.
 *
 *     define available_externally @f()     ->  define internal @f()
 *     define spir_kernel @k()              ->  define spir_kernel @k() "cleat-argument-info"
 *
 * C99 makes the body of a plain `inline` function a mere hint, and expects a definition in another
 * file. OpenCL programs have none, as GPU compilers inline everything. */
#include "abi/message.h"
#include "compiler/passes/passes.h"

void prepare_object(LLVMModuleRef module, uint32_t flags)
{
    hide_blocks(module);
    apply_enqueue_options(module, flags);
    FOR_FUNCTIONS (function, module) {
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
        if (!ir_is_kernel(function))
            continue;
        if (flags & BUILD_ARGUMENT_INFO)
            LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE_ARGUMENT_INFO, "true");
        if (flags & BUILD_UNIFORM_GROUPS)
            LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE_UNIFORM_GROUPS, "true");
    }
}
