/* Makes each call agree with the function that linking gave it, so that it can be inlined.
 *
 *     call spir_func @read(ptr addrspace(2) %sampler)      define spir_func @read(i32)
 *
 *     %bits = ptrtoint ptr addrspace(2) %sampler to i32
 *     call @read(i32 %bits)                                define @read(i32)
 *
 * Built-ins see images and samplers as addresses and bits, and objects built for different versions
 * of OpenCL C give a pointer different address spaces. A kernel keeps its calling convention, which
 * is what marks it. */
#include "compiler/bridge/module.h"
#include "compiler/passes/passes.h"

static bool is_convertible(LLVMTypeRef from, LLVMTypeRef to)
{
    LLVMTypeKind kinds[] = {LLVMGetTypeKind(from), LLVMGetTypeKind(to)};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        if (kinds[index] != LLVMPointerTypeKind && kinds[index] != LLVMIntegerTypeKind)
            return from == to;
    }
    return true;
}

static bool can_match(LLVMValueRef call, LLVMValueRef function)
{
    if (LLVMGetNumArgOperands(call) != LLVMCountParams(function))
        return false;
    for (unsigned index = 0; index < LLVMCountParams(function); index++) {
        if (!is_convertible(LLVMTypeOf(LLVMGetOperand(call, index)),
                            LLVMTypeOf(LLVMGetParam(function, index))))
            return false;
    }
    return LLVMGetFirstUse(call) == NULL ||
           is_convertible(LLVMGetReturnType(LLVMGlobalGetValueType(function)), LLVMTypeOf(call));
}

static void match(LLVMValueRef call, LLVMValueRef function)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    IrValues arguments = {0};
    for (unsigned index = 0; index < LLVMCountParams(function); index++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index));
        array_push(&arguments, ir_coerce(builder, LLVMGetOperand(call, index), type));
    }
    LLVMValueRef result = ir_call(builder, function, arguments.items);
    if (LLVMGetFirstUse(call) != NULL)
        result = ir_coerce(builder, result, LLVMTypeOf(call));
    ir_replace(call, result);
    array_free(&arguments);
    LLVMDisposeBuilder(builder);
}

static bool match_calls_of(LLVMValueRef function)
{
    bool matched = true;
    IrValues calls = ir_calls_of(function);
    FOR_EACH (call, &calls) {
        LLVMSetInstructionCallConv(*call, LLVMGetFunctionCallConv(function));
        if (LLVMGetCalledFunctionType(*call) == LLVMGlobalGetValueType(function) ||
            LLVMIsDeclaration(function))
            continue;
        if (can_match(*call, function))
            match(*call, function);
        else
            matched = false;
    }
    array_free(&calls);
    return matched;
}

bool match_calls(LLVMModuleRef module, Text *log)
{
    bool matched = true;
    FOR_FUNCTIONS (function, module) {
        if (!ir_is_kernel(function))
            LLVMSetFunctionCallConv(function, LLVMCCallConv);
        if (match_calls_of(function))
            continue;
        text_add(log, "error: function '");
        symbol_describe(ir_name(function), log);
        text_add(log, "' is declared with one type and defined with another\n");
        matched = false;
    }
    return matched;
}
