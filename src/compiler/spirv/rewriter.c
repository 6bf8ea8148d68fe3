/* Reading and writing SPIR-V instructions. */
#include "compiler/spirv/rewriter.h"

SpvOp opcode_of(Instruction instruction)
{
    return instruction.count == 0 ? SpvOpNop : instruction.words[0] & SpvOpCodeMask;
}

uint32_t word(Rewriter *rewriter, Instruction instruction, uint32_t index)
{
    if (index < instruction.count)
        return instruction.words[index];
    rewriter->fault = "an instruction lacks an operand, or uses an id that is not defined";
    return 0;
}

Definition *definition_of(Rewriter *rewriter, Id id)
{
    return &rewriter->definitions[id < rewriter->old_bound ? id : 0];
}

Instruction type_of(Rewriter *rewriter, Id value)
{
    return definition_of(rewriter, definition_of(rewriter, value)->type)->instruction;
}

uint32_t value_of(Rewriter *rewriter, Id constant)
{
    const Definition *definition = definition_of(rewriter, constant);
    SpvOp opcode = opcode_of(definition->instruction);
    if (opcode != SpvOpConstant && opcode != SpvOpSpecConstant)
        rewriter->fault = "a size is not a plain constant";
    return definition->specialized != NULL ? (uint32_t)definition->specialized->bits
                                           : word(rewriter, definition->instruction, 3);
}

void emit_words(Text *section, SpvOp opcode, const uint32_t *operands, uint32_t count)
{
    uint32_t first = (count + 1) << SpvWordCountShift | opcode;
    text_add_bytes(section, &first, sizeof first);
    text_add_bytes(section, operands, count * sizeof *operands);
}

void emit_scalar(Rewriter *rewriter, Text *section, Id type, Id result, uint64_t bits)
{
    Instruction declaration = definition_of(rewriter, type)->instruction;
    if (opcode_of(declaration) == SpvOpTypeBool)
        EMIT(section, bits != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, type, result);
    else if (word(rewriter, declaration, 2) > 32)
        EMIT(section, SpvOpConstant, type, result, (uint32_t)bits, (uint32_t)(bits >> 32));
    else
        EMIT(section, SpvOpConstant, type, result, (uint32_t)bits);
}

void keep(Rewriter *rewriter, Instruction instruction)
{
    text_add_bytes(rewriter->section, instruction.words, instruction.count * sizeof(uint32_t));
}

/* A few words can describe a composite with billions of parts, so growth is bounded by the input.
 */
Id new_id(Rewriter *rewriter)
{
    enum { FREE_IDS = 1 << 17, IDS_PER_BYTE = 8 };
    uint64_t allowed =
        FREE_IDS + (uint64_t)rewriter->request->inputs.items[0].length * IDS_PER_BYTE;
    if (rewriter->bound >= 2 * MAX_IDS || rewriter->bound - rewriter->old_bound > allowed)
        rewriter->fault = "it copies too large a composite";
    return rewriter->bound++;
}

Id unary(Rewriter *rewriter, SpvOp opcode, Id type, uint32_t operand)
{
    Id result = new_id(rewriter);
    EMIT(rewriter->section, opcode, type, result, operand);
    return result;
}

Id binary(Rewriter *rewriter, SpvOp opcode, Id type, uint32_t left, uint32_t right)
{
    Id result = new_id(rewriter);
    EMIT(rewriter->section, opcode, type, result, left, right);
    return result;
}
