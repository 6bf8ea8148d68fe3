/* LLVM 22's load-store vectorizer compares two getelementptrs by their base and indices, and not by
 * their types, so it takes a[0][i] and a[i][0] for one element. It compares only those with as many
 * operands. So each type gets a number of its own, and a single index is left to bytes.
 *
 *     gep float, %a, %i                 gep [1 x float], %a, 0, %i
 *     gep [64 x float], %a, %i    ->    gep [1 x [1 x [64 x float]]], %a, 0, 0, %i
 */
#include "compiler/ir/element_types.h"

#include "compiler/ir/build.h"

typedef struct GepForm {
    LLVMTypeRef type;
    unsigned indices;
    unsigned padded;
} GepForm;

typedef ARRAY_OF(GepForm) GepForms; /* with `padded` ascending */

static unsigned padded_count(GepForms *forms, LLVMTypeRef type, unsigned indices)
{
    unsigned taken = 1;
    FOR_EACH (form, forms) {
        if (form->type == type && form->indices == indices)
            return form->padded;
        taken = form->padded;
    }
    unsigned padded = indices > taken ? indices : taken + 1;
    array_push(forms, (GepForm){type, indices, padded});
    return padded;
}

static void pad(LLVMValueRef gep, unsigned zeros)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    IrValues indices = {0};
    for (unsigned level = 0; level < zeros; level++) {
        type = LLVMArrayType2(type, 1);
        array_push(&indices, LLVMConstNull(LLVMTypeOf(LLVMGetOperand(gep, 1))));
    }
    for (unsigned index = 1; index < operand_count(gep); index++)
        array_push(&indices, LLVMGetOperand(gep, index));
    LLVMBuilderRef builder = ir_builder_before(gep);
    ir_replace(gep, LLVMBuildGEPWithNoWrapFlags(builder, type, LLVMGetOperand(gep, 0),
                                                indices.items, (unsigned)indices.count, "",
                                                LLVMGEPGetNoWrapFlags(gep)));
    LLVMDisposeBuilder(builder);
    array_free(&indices);
}

void tell_element_types_apart(LLVMValueRef function)
{
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetValueContext(function));
    GepForms forms = {0};
    FOR_BLOCKS (block, function) {
        FOR_INSTRUCTIONS (gep, block) {
            if (ir_opcode(gep) != LLVMGetElementPtr || LLVMGetGEPSourceElementType(gep) == byte)
                continue;
            unsigned indices = operand_count(gep) - 1;
            if (indices == 0 || LLVMIsAInstruction(LLVMGetOperand(gep, indices)) == NULL)
                continue;
            unsigned padded = padded_count(&forms, LLVMGetGEPSourceElementType(gep), indices);
            if (padded > indices)
                pad(gep, padded - indices);
        }
    }
    array_free(&forms);
}
