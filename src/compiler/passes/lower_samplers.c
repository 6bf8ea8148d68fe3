/* Makes a sampler its bits. It keeps the type of a pointer between the places where it is made and
 * where it is read; once those are inlined, the two conversions cancel.
 *
 *     __translate_sampler_initializer(i32 20)     inttoptr i32 20
 *     define spir_kernel @k(ptr %sampler)         define spir_kernel @k(i32 %bits)
 *                                                     %sampler = inttoptr i32 %bits */
#include "compiler/bridge/module.h"
#include "compiler/passes/arguments.h"
#include "compiler/passes/passes.h"

static void fold_initializers(LLVMValueRef initializer)
{
    IrValues calls = ir_calls_of(initializer);
    FOR_EACH (call, &calls) {
        LLVMBuilderRef builder = ir_builder_before(*call);
        ir_replace(*call, ir_coerce(builder, LLVMGetOperand(*call, 0), LLVMTypeOf(*call)));
        LLVMDisposeBuilder(builder);
    }
    array_free(&calls);
    LLVMDeleteFunction(initializer);
}

LLVMValueRef lower_samplers(LLVMValueRef kernel)
{
    LLVMValueRef initializer =
        LLVMGetNamedFunction(LLVMGetGlobalParent(kernel), SAMPLER_INITIALIZER);
    if (initializer != NULL)
        fold_initializers(initializer);

    LLVMContextRef context = LLVMGetValueContext(kernel);
    ARRAY_OF(LLVMTypeRef) parameters = {0};
    for (unsigned index = 0; index < LLVMCountParams(kernel); index++) {
        array_push(&parameters, argument_kind(kernel, index) == ARGUMENT_SAMPLER
                                    ? LLVMInt32TypeInContext(context)
                                    : LLVMTypeOf(LLVMGetParam(kernel, index)));
    }
    LLVMTypeRef type = LLVMFunctionType(LLVMGetReturnType(LLVMGlobalGetValueType(kernel)),
                                        parameters.items, (unsigned)parameters.count, false);
    array_free(&parameters);
    return function_change_type(kernel, type);
}
