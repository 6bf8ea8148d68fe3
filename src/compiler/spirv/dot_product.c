/* Rewrites SPIR-V's integer dot products as plain arithmetic in the type of their result. The
 * translator turns them into calls of functions that OpenCL C does not have. */
#include "compiler/spirv/rewriter.h"

enum { PACKED_LANES = 4, PACKED_BITS = 8, MOST_LANES = 16 };

/* The integer type in which the product is computed. */
typedef struct Arithmetic {
    Rewriter *rewriter;
    Id type;
    uint32_t bits;
} Arithmetic;

static Id constant(Rewriter *rewriter, Id type, uint64_t bits)
{
    Id result = new_id(rewriter);
    emit_scalar(rewriter, &rewriter->declarations, type, result, bits);
    return result;
}

static Id apply(Arithmetic in, SpvOp opcode, Id left, Id right)
{
    return binary(in.rewriter, opcode, in.type, left, right);
}

/* One lane of a vector, or one byte of a packed word, extended to the result's type. */
static Id factor(Arithmetic in, Id source, uint32_t lane, bool is_signed)
{
    Rewriter *rewriter = in.rewriter;
    Instruction shape = type_of(rewriter, source);
    Id type = definition_of(rewriter, source)->type;
    Id value = 0;
    if (opcode_of(shape) == SpvOpTypeVector) {
        type = word(rewriter, shape, 2);
        value = binary(rewriter, SpvOpCompositeExtract, type, source, lane);
    } else {
        Id above = constant(rewriter, type, (uint64_t)(PACKED_LANES - 1 - lane) * PACKED_BITS);
        Id below = constant(rewriter, type, (uint64_t)(PACKED_LANES - 1) * PACKED_BITS);
        value = binary(rewriter, is_signed ? SpvOpShiftRightArithmetic : SpvOpShiftRightLogical,
                       type, binary(rewriter, SpvOpShiftLeftLogical, type, source, above), below);
    }
    if (type == in.type)
        return value;
    return unary(rewriter, is_signed ? SpvOpSConvert : SpvOpUConvert, in.type, value);
}

/* All ones if the top bit is set, else 0. */
static Id spread_top_bit(Arithmetic in, Id value)
{
    return apply(in, SpvOpShiftRightArithmetic, value, constant(in.rewriter, in.type, in.bits - 1));
}

static Id add_saturating(Arithmetic in, Id left, Id right, bool is_signed)
{
    Id sum = apply(in, SpvOpIAdd, left, right);
    if (!is_signed) {
        Id lost = apply(in, SpvOpBitwiseAnd, apply(in, SpvOpBitwiseOr, left, right),
                        unary(in.rewriter, SpvOpNot, in.type, sum));
        Id carries = apply(in, SpvOpBitwiseOr, apply(in, SpvOpBitwiseAnd, left, right), lost);
        return apply(in, SpvOpBitwiseOr, sum, spread_top_bit(in, carries));
    }
    Id unlike_both = apply(in, SpvOpBitwiseAnd, apply(in, SpvOpBitwiseXor, sum, left),
                           apply(in, SpvOpBitwiseXor, sum, right));
    Id largest = constant(in.rewriter, in.type, UINT64_MAX >> (65 - in.bits));
    Id limit = apply(in, SpvOpBitwiseXor, spread_top_bit(in, left), largest);
    Id change = apply(in, SpvOpBitwiseAnd, apply(in, SpvOpBitwiseXor, sum, limit),
                      spread_top_bit(in, unlike_both));
    return apply(in, SpvOpBitwiseXor, sum, change);
}

void multiply_by_parts(Rewriter *rewriter, Instruction product)
{
    SpvOp opcode = opcode_of(product);
    bool first_is_signed = opcode != SpvOpUDot && opcode != SpvOpUDotAccSat;
    bool second_is_signed = opcode == SpvOpSDot || opcode == SpvOpSDotAccSat;
    Id type = word(rewriter, product, 1);
    Id first = word(rewriter, product, 3);
    Instruction declaration = definition_of(rewriter, type)->instruction;
    Instruction shape = type_of(rewriter, first);
    Arithmetic in = {rewriter, type, word(rewriter, declaration, 2)};
    uint32_t lanes = opcode_of(shape) == SpvOpTypeVector ? word(rewriter, shape, 3) : PACKED_LANES;
    if (opcode_of(declaration) != SpvOpTypeInt || in.bits < PACKED_BITS || in.bits > 64 ||
        lanes > MOST_LANES) {
        rewriter->fault = "an integer dot product has an unsuitable type";
        return;
    }

    Id zero = constant(rewriter, type, 0);
    Id sum = zero;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        Id left = factor(in, first, lane, first_is_signed);
        Id right = factor(in, word(rewriter, product, 4), lane, second_is_signed);
        sum = apply(in, SpvOpIAdd, sum, apply(in, SpvOpIMul, left, right));
    }
    if (opcode >= SpvOpSDotAccSat)
        sum = add_saturating(in, sum, word(rewriter, product, 5), first_is_signed);
    EMIT(rewriter->section, SpvOpIAdd, type, word(rewriter, product, 2), sum, zero);
}
