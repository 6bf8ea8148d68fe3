/* Builds the state of deferred operations, and the code around them. */
#include "compiler/targets/cpu/atomics/pending.h"

#include "compiler/bridge/rewrite.h"

Detour detour_begin(LLVMValueRef instruction)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
    Detour detour = {ir_builder_before(instruction), split_block_at(instruction)};
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(detour.builder, before);
    return detour;
}

void detour_end(Detour detour)
{
    LLVMBuildBr(detour.builder, detour.rest);
    LLVMDisposeBuilder(detour.builder);
}

LLVMValueRef stack_array(LLVMBuilderRef builder, LLVMTypeRef element, unsigned count)
{
    return build_variable(builder, LLVMArrayType2(element, count), NULL);
}

LLVMValueRef element_place(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index)
{
    index = LLVMBuildZExt(builder, index, ir_size_type(current_module(builder)), "");
    return LLVMBuildInBoundsGEP2(builder, LLVMGetElementType(LLVMGetAllocatedType(array)), array,
                                 &index, 1, "");
}

LLVMValueRef load_element(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildLoad2(builder, LLVMGetElementType(LLVMGetAllocatedType(array)),
                          element_place(builder, array, index), "");
}

void store_element(LLVMBuilderRef builder, LLVMValueRef array, LLVMValueRef index,
                   LLVMValueRef value)
{
    LLVMBuildStore(builder, value, element_place(builder, array, index));
}

LLVMValueRef load_variable(LLVMBuilderRef builder, LLVMValueRef variable)
{
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
}
