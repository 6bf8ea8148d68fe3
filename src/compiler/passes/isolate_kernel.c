/* Makes one kernel the only special function of its module.
 *
 *     define spir_kernel @other() noinline        define @other()
 *     define spir_kernel @memset()                define spir_kernel @memset.cl()
 *
 * Targets rely on inlining every function that asks for a work-item's ids, so nothing may forbid
 * it. And where LLVM emits a call of the C library, it must not find the program's namesake. */
#include <stdio.h>
#include <string.h>

#include "compiler/passes/passes.h"

/* Each also with an f at its end. */
static const char *const library_names[] = {
    "ceil",    "floor",  "fma",       "fmod", "frexp", "ldexp",     "memcpy",
    "memmove", "memset", "nearbyint", "rint", "round", "roundeven", "trunc",
};

static void avoid_library_names(LLVMValueRef symbol)
{
    const char *name = ir_name(symbol);
    for (size_t row = 0; row < COUNT_OF(library_names); row++) {
        if (!ir_name_starts_with(symbol, library_names[row]))
            continue;
        const char *rest = name + strlen(library_names[row]);
        if (strcmp(rest, "") == 0 || strcmp(rest, "f") == 0) {
            char other[32];
            snprintf(other, sizeof other, "%s.cl", name);
            ir_rename(symbol, other);
            return;
        }
    }
}

static void allow_inlining(LLVMValueRef function)
{
    static const char *const obstacles[] = {"optnone", "noinline"};
    IrValues calls = ir_calls_of(function);
    for (size_t row = 0; row < COUNT_OF(obstacles); row++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(obstacles[row], strlen(obstacles[row]));
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
        FOR_EACH (call, &calls)
            LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, kind);
    }
    array_free(&calls);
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
