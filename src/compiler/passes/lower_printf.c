/* Packs the arguments of printf as abi/service.h has them. The driver reads the format and prints.
 *
 *     printf(@format, <2 x i16> %v)
 *
 *     __cleat_print(@format, 1, PRINTF_SHAPE(PRINTF_INTEGER, 2, 2), %v[0], %v[1])
 *
 *     %payload = { those words }
 *     __cleat_host_call(SERVICE_PRINTF, %payload)
 *
 * The CPU takes the second step after vectorizing, when lanes print in turn and need no payload of
 * their own. The calls of one function share a payload, as it is only read during a call. */
#include <llvm-c/Target.h>

#include "abi/service.h"
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

typedef struct PrintfPacker {
    LLVMBuilderRef builder;
    LLVMTargetDataRef layout;
    LLVMTypeRef word;
    IrValues words;
} PrintfPacker;

static unsigned lanes_of(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

static PrintfKind kind_of(LLVMTypeRef scalar)
{
    if (LLVMGetTypeKind(scalar) == LLVMPointerTypeKind)
        return PRINTF_POINTER;
    return LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind ? PRINTF_INTEGER : PRINTF_FLOAT;
}

static void pack_word(PrintfPacker *packer, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (kind_of(type) == PRINTF_FLOAT) {
        unsigned bits = (unsigned)LLVMSizeOfTypeInBits(packer->layout, type);
        value =
            ir_coerce(packer->builder, value, LLVMIntTypeInContext(LLVMGetTypeContext(type), bits));
    }
    array_push(&packer->words, ir_coerce(packer->builder, value, packer->word));
}

static void pack_argument(PrintfPacker *packer, LLVMValueRef value)
{
    LLVMTypeRef scalar = ir_scalar_type(LLVMTypeOf(value));
    unsigned lanes = lanes_of(LLVMTypeOf(value));
    unsigned bytes = (unsigned)LLVMStoreSizeOfType(packer->layout, scalar);
    pack_word(packer, ir_integer(packer->word, PRINTF_SHAPE(kind_of(scalar), bytes, lanes)));
    if (scalar == LLVMTypeOf(value)) {
        pack_word(packer, value);
        return;
    }
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef index = ir_integer(packer->word, lane);
        pack_word(packer, LLVMBuildExtractElement(packer->builder, value, index, ""));
    }
}

static IrValues words_of(LLVMBuilderRef builder, LLVMValueRef call)
{
    PrintfPacker packer = {.builder = builder,
                           .layout = LLVMGetModuleDataLayout(module_of(call)),
                           .word = integer_type(builder, 64)};
    unsigned count = LLVMGetNumArgOperands(call);
    pack_word(&packer, LLVMGetOperand(call, 0));
    pack_word(&packer, ir_integer(packer.word, count - 1));
    for (unsigned index = 1; index < count; index++)
        pack_argument(&packer, LLVMGetOperand(call, index));
    return packer.words;
}

static void replace_call(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef result)
{
    ir_replace(call, LLVMGetFirstUse(call) != NULL ? ir_coerce(builder, result, LLVMTypeOf(call))
                                                   : result);
}

void lower_printf(LLVMModuleRef module)
{
    LLVMValueRef original = LLVMGetNamedFunction(module, "printf");
    if (original == NULL || !LLVMIsDeclaration(original))
        return;
    LLVMTypeRef type =
        LLVMFunctionType(LLVMInt64TypeInContext(LLVMGetModuleContext(module)), NULL, 0, true);
    LLVMValueRef print = ir_declare(module, PRIMITIVE_PRINT, type);
    IrValues calls = ir_calls_of(original);
    FOR_EACH (call, &calls) {
        LLVMBuilderRef builder = ir_builder_before(*call);
        IrValues words = words_of(builder, *call);
        replace_call(builder, *call,
                     LLVMBuildCall2(builder, type, print, words.items, (unsigned)words.count, ""));
        array_free(&words);
        LLVMDisposeBuilder(builder);
    }
    array_free(&calls);
    LLVMDeleteFunction(original);
}

static void store_and_call(LLVMValueRef call, LLVMValueRef payload)
{
    LLVMBuilderRef builder = ir_builder_before(call);
    for (unsigned index = 0; index < operand_count(call); index++)
        LLVMBuildStore(builder, LLVMGetOperand(call, index),
                       build_field(builder, payload, (int64_t)(index * sizeof(ServiceWord))));
    LLVMValueRef arguments[] = {build_i32(builder, SERVICE_PRINTF), payload};
    ir_replace(call, build_primitive(builder, PRIMITIVE_HOST_CALL, LLVMTypeOf(call), arguments,
                                     COUNT_OF(arguments)));
    LLVMDisposeBuilder(builder);
}

static void store_payloads_in(LLVMValueRef function, LLVMValueRef print)
{
    IrValues calls = {0};
    unsigned words = 0;
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (instruction, block) {
            if (ir_callee(instruction) != print)
                continue;
            array_push(&calls, instruction);
            words = operand_count(instruction) > words ? operand_count(instruction) : words;
        }
    }
    if (calls.count == 0)
        return;
    LLVMBuilderRef entry = ir_builder_at_entry(function);
    LLVMValueRef payload =
        LLVMBuildAlloca(entry, LLVMArrayType2(integer_type(entry, 64), words), "printf");
    LLVMDisposeBuilder(entry);
    FOR_EACH (call, &calls)
        store_and_call(*call, payload);
    array_free(&calls);
}

void store_printf_payloads(LLVMModuleRef module)
{
    LLVMValueRef print = LLVMGetNamedFunction(module, PRIMITIVE_PRINT);
    if (print == NULL)
        return;
    FOR_FUNCTIONS (function, module)
        store_payloads_in(function, print);
    LLVMDeleteFunction(print);
}
