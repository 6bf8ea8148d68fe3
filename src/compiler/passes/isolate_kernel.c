/* Makes one kernel the only special function of its module.
 *
 *     define spir_kernel @other() noinline        define @other()
 *     define spir_kernel @memset()                define spir_kernel @memset.cl()
 *
 * Targets rely on inlining every function that asks for a work-item's ids, so nothing may forbid
 * it. OpenCL C has no C library, so LLVM must not take the program's sinf for that library's, nor
 * find the program's memset where it emits a call of one. */
#include "compiler/bridge/analysis.h"
#include "compiler/passes/passes.h"

static void avoid_library_names(LLVMValueRef symbol)
{
    if (LLVMIsDeclaration(symbol) || !is_library_name(ir_name(symbol)))
        return;
    Text name = {0};
    text_format(&name, "%s.cl", ir_name(symbol));
    ir_rename(symbol, text_string(&name));
    text_free(&name);
}

static void allow_inlining(LLVMValueRef function)
{
    static const char *const obstacles[] = {"optnone", "noinline"};
    if (ir_attribute(function, LLVMAttributeFunctionIndex, "noinline") != NULL)
        LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE_WAS_NOINLINE, "");
    for (size_t row = 0; row < COUNT_OF(obstacles); row++)
        ir_drop_attribute(function, obstacles[row]);
}

void isolate_kernel(LLVMValueRef kernel)
{
    LLVMModuleRef module = LLVMGetGlobalParent(kernel);
    FOR_FUNCTIONS (function, module) {
        LLVMSetFunctionCallConv(function,
                                function == kernel ? LLVMSPIRKERNELCallConv : LLVMCCallConv);
        allow_inlining(function);
        avoid_library_names(function);
    }
    FOR_VARIABLES (variable, module)
        avoid_library_names(variable);
}
