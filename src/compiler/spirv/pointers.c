/* Rewrites SPIR-V's comparisons, differences and copies of pointers in terms of their addresses. */
#include "compiler/spirv/rewriter.h"

static Id address_type(Rewriter *rewriter)
{
    if (rewriter->address_type == 0) {
        rewriter->address_type = new_id(rewriter);
        EMIT(&rewriter->declarations, SpvOpTypeInt, rewriter->address_type,
             rewriter->request->target.cpu.pointer_bits, 0);
    }
    return rewriter->address_type;
}

static Id address_of(Rewriter *rewriter, Id pointer)
{
    return unary(rewriter, SpvOpConvertPtrToU, address_type(rewriter), pointer);
}

void compare_addresses(Rewriter *rewriter, Instruction comparison)
{
    Id left = address_of(rewriter, word(rewriter, comparison, 3));
    Id right = address_of(rewriter, word(rewriter, comparison, 4));
    EMIT(rewriter->section, opcode_of(comparison) == SpvOpPtrEqual ? SpvOpIEqual : SpvOpINotEqual,
         word(rewriter, comparison, 1), word(rewriter, comparison, 2), left, right);
}

static Id bytes_between(Rewriter *rewriter, Id last, Id first)
{
    Id end = address_of(rewriter, last);
    Id start = address_of(rewriter, first);
    return binary(rewriter, SpvOpISub, address_type(rewriter), end, start);
}

static Id size_of_pointee(Rewriter *rewriter, Id pointer)
{
    Id one = new_id(rewriter);
    uint32_t operands[] = {address_type(rewriter), one, 1, 0};
    emit_words(&rewriter->declarations, SpvOpConstant, operands,
               2 + rewriter->request->target.cpu.pointer_bits / 32);
    Id type = definition_of(rewriter, pointer)->type;
    return bytes_between(rewriter, binary(rewriter, SpvOpPtrAccessChain, type, pointer, one),
                         pointer);
}

/* Gives `instruction` a result that was computed as wide as a pointer. */
static void finish_with_size(Rewriter *rewriter, Instruction instruction, Id size)
{
    Id type = word(rewriter, instruction, 1);
    uint32_t bits = word(rewriter, definition_of(rewriter, type)->instruction, 2);
    EMIT(rewriter->section,
         bits == rewriter->request->target.cpu.pointer_bits ? SpvOpBitcast : SpvOpSConvert, type,
         word(rewriter, instruction, 2), size);
}

void subtract_addresses(Rewriter *rewriter, Instruction difference)
{
    Id first = word(rewriter, difference, 4);
    Id bytes = bytes_between(rewriter, word(rewriter, difference, 3), first);
    Id stride = size_of_pointee(rewriter, first);
    finish_with_size(rewriter, difference,
                     binary(rewriter, SpvOpSDiv, address_type(rewriter), bytes, stride));
}

void measure_pointee(Rewriter *rewriter, Instruction size_of)
{
    finish_with_size(rewriter, size_of, size_of_pointee(rewriter, word(rewriter, size_of, 3)));
}

/* Of a copy's memory operands, only the first one's request to be volatile is kept. */
static uint32_t volatility(Instruction copy, uint32_t index)
{
    return index < copy.count ? copy.words[index] & SpvMemoryAccessVolatileMask : 0;
}

void load_and_store(Rewriter *rewriter, Instruction copy)
{
    Id source = word(rewriter, copy, 2);
    Id value = new_id(rewriter);
    uint32_t access = volatility(copy, 3) | SpvMemoryAccessAlignedMask;
    EMIT(rewriter->section, SpvOpLoad, word(rewriter, type_of(rewriter, source), 3), value, source,
         access, 1);
    EMIT(rewriter->section, SpvOpStore, word(rewriter, copy, 1), value, access, 1);
}

void copy_bytes(Rewriter *rewriter, Instruction copy)
{
    EMIT(rewriter->section, SpvOpCopyMemorySized, word(rewriter, copy, 1), word(rewriter, copy, 2),
         word(rewriter, copy, 3), volatility(copy, 4));
}
