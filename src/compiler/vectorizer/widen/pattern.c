/* Builds the base of an instruction that follows a pattern, and the test that the pattern holds.
 *
 * The first lane may be idle, so a base may overflow where no work-item does. It is built without
 * the source's no-wrap flags. */
#include "compiler/vectorizer/analysis/pattern.h"
#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/widen/widener.h"

typedef struct Result {
    LLVMValueRef base;
    LLVMValueRef holds;
} Result;

/* The ends of the packet of the operand whose pattern goes through, and the other operand. */
typedef struct Ends {
    LLVMValueRef first;
    LLVMValueRef last;
    LLVMValueRef other;
    int64_t span; /* from the first to the last */
} Ends;

static void require(const Widener *widener, Result *result, LLVMValueRef condition)
{
    result->holds = build_both(widener->builder, result->holds, condition);
}

static void require_comparison(const Widener *widener, Result *result, LLVMIntPredicate predicate,
                               LLVMValueRef left, LLVMValueRef right)
{
    require(widener, result, LLVMBuildICmp(widener->builder, predicate, left, right, ""));
}

static void require_not_negative(const Widener *widener, Result *result, LLVMValueRef value)
{
    require_comparison(widener, result, LLVMIntSGE, value, LLVMConstNull(LLVMTypeOf(value)));
}

static Ends ends_of(const Widener *widener, LLVMValueRef instruction, Pattern pattern,
                    Result *result)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, pattern.operand);
    Ends ends = {.first = base_of(widener, operand),
                 .span = shape_of(widener->shapes, operand).stride * (widener->width - 1)};
    ends.last =
        build_steps(widener->builder, ends.first, build_i32(widener->builder, 1), ends.span);
    if (pattern.bound != NULL)
        ends.other = base_of(widener, pattern.bound);
    else if (operand_count(instruction) == 2)
        ends.other = base_of(widener, LLVMGetOperand(instruction, !pattern.operand));
    require(widener, result, holds_of(widener, operand));
    return ends;
}

static void require_no_wrap(const Widener *widener, Result *result, Ends ends)
{
    require_not_negative(widener, result,
                         LLVMBuildXor(widener->builder, ends.first, ends.last, ""));
}

static void linear(const Widener *widener, LLVMValueRef instruction, Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef bases[3] = {0};
    LLVMValueRef holds[3] = {0};
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        bases[index] = base_of(widener, LLVMGetOperand(instruction, index));
        holds[index] = holds_of(widener, LLVMGetOperand(instruction, index));
        if (opcode != LLVMSelect)
            require(widener, result, holds[index]);
    }
    if (opcode == LLVMSelect) {
        result->base = LLVMBuildSelect(builder, bases[0], bases[1], bases[2], "");
        require(widener, result, LLVMBuildSelect(builder, bases[0], holds[1], holds[2], ""));
    } else if (opcode == LLVMFreeze) {
        result->base = LLVMBuildFreeze(builder, bases[0], "");
        result->holds = LLVMBuildFreeze(builder, result->holds, "");
    } else if (bases[1] == NULL) {
        result->base = LLVMBuildCast(builder, opcode, bases[0], LLVMTypeOf(instruction), "");
    } else {
        bool adds = opcode == LLVMOr && LLVMGetIsDisjoint(instruction);
        result->base = LLVMBuildBinOp(builder, adds ? LLVMAdd : opcode, bases[0], bases[1], "");
    }
}

static void shared_bits(const Widener *widener, LLVMValueRef instruction, Result *result)
{
    LLVMValueRef firsts[2];
    for (unsigned index = 0; index < 2; index++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, index);
        firsts[index] = shape_has_vector(shape_of(widener->shapes, operand))
                            ? build_get_part(widener->builder, vector_of(widener, operand, 0), 0)
                            : base_of(widener, operand);
    }
    result->base =
        LLVMBuildBinOp(widener->builder, ir_opcode(instruction), firsts[0], firsts[1], "");
}

static void address(const Widener *widener, LLVMValueRef gep, Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef size = ir_size_type(widener->shapes->module);
    GepTerms terms;
    gep_terms(gep, widener->shapes->module, &terms);
    result->base = base_of(widener, LLVMGetOperand(gep, 0));
    require(widener, result, holds_of(widener, LLVMGetOperand(gep, 0)));
    for (unsigned term = 0; term < terms.count; term++) {
        LLVMValueRef index = narrow_index(widener->shapes, gep, terms.terms[term].index);
        LLVMValueRef wide = LLVMBuildIntCast2(builder, base_of(widener, index), size, true, "");
        LLVMValueRef scale = ir_integer(size, terms.terms[term].scale);
        result->base = build_offset(builder, result->base, LLVMBuildMul(builder, wide, scale, ""));
        require(widener, result, holds_of(widener, index));
    }
    result->base = build_field(builder, result->base, terms.constant);
}

/* Works without signs, which cannot trap, and so holds only where signs do not matter. */
static void quotient(const Widener *widener, LLVMValueRef instruction, Ends ends, Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = ir_opcode(instruction);
    require_not_negative(widener, result, LLVMBuildOr(builder, ends.first, ends.last, ""));
    if (!is_division(instruction)) {
        result->base = LLVMBuildLShr(builder, ends.first, ends.other, "");
        require_comparison(widener, result, LLVMIntEQ, result->base,
                           LLVMBuildLShr(builder, ends.last, ends.other, ""));
        return;
    }
    LLVMValueRef one = ir_integer(LLVMTypeOf(ends.other), 1);
    LLVMValueRef divisor =
        build_binary_intrinsic(builder, "llvm.umax", LLVMBuildFreeze(builder, ends.other, ""), one);
    LLVMValueRef whole = LLVMBuildUDiv(builder, ends.first, divisor, "");
    LLVMValueRef start = LLVMBuildMul(builder, whole, divisor, "");
    require_not_negative(widener, result, divisor);
    require_comparison(widener, result, LLVMIntULT, LLVMBuildSub(builder, ends.last, start, ""),
                       divisor);
    bool remainder = opcode == LLVMURem || opcode == LLVMSRem;
    result->base = remainder ? LLVMBuildSub(builder, ends.first, start, "") : whole;
}

static void bits(const Widener *widener, LLVMValueRef instruction, Pattern pattern, Ends ends,
                 Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef low = ir_integer(type, (int64_t)((UINT64_C(1) << pattern.low_bits) - 1));
    require_comparison(widener, result, LLVMIntULE,
                       LLVMBuildXor(builder, ends.first, ends.last, ""), low);
    if (LLVMIsAConstantInt(LLVMGetOperand(instruction, !pattern.operand)) == NULL)
        require_comparison(widener, result, LLVMIntEQ, LLVMBuildAnd(builder, ends.other, low, ""),
                           opcode == LLVMAnd ? low : LLVMConstNull(type));
    result->base = LLVMBuildBinOp(builder, opcode, ends.first, ends.other, "");
}

/* If the packet does not wrap, only the end that is nearer the bound can cross it. That test is on
 * the first lane alone, so that a chain of clamps shares it. */
static void clamp(const Widener *widener, LLVMIntPredicate inside, Ends ends, Result *result)
{
    LLVMTypeRef type = LLVMTypeOf(ends.first);
    bool is_signed = inside == LLVMIntSLT || inside == LLVMIntSLE || inside == LLVMIntSGT ||
                     inside == LLVMIntSGE;
    bool is_below = inside == LLVMIntSLT || inside == LLVMIntSLE || inside == LLVMIntULT ||
                    inside == LLVMIntULE;
    uint64_t least = (uint64_t)is_signed << (LLVMGetIntTypeWidth(type) - 1);
    LLVMValueRef limit = ir_integer(type, (int64_t)(least - (uint64_t)ends.span));
    if (ends.span > 0)
        require_comparison(widener, result, is_signed ? LLVMIntSLT : LLVMIntULT, ends.first, limit);
    else if (ends.span < 0)
        require_comparison(widener, result, is_signed ? LLVMIntSGE : LLVMIntUGE, ends.first, limit);
    require_comparison(widener, result, inside,
                       is_below == (ends.span > 0) ? ends.last : ends.first, ends.other);
    result->base = ends.first;
}

/* Idle lanes have a say, as the base is that of the first lane. */
static void either(const Widener *widener, LLVMValueRef instruction, Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef votes = build_mask_bits(
        builder,
        LLVMBuildFreeze(builder, vector_of(widener, LLVMGetOperand(instruction, 0), 0), ""));
    LLVMValueRef one = ir_integer(LLVMTypeOf(votes), 1);
    require_comparison(widener, result, LLVMIntULE, LLVMBuildAdd(builder, votes, one, ""), one);
    LLVMValueRef yes = LLVMBuildIsNotNull(builder, votes, "");
    if (ir_opcode(instruction) != LLVMSelect) {
        result->base =
            LLVMBuildCast(builder, ir_opcode(instruction), yes, LLVMTypeOf(instruction), "");
        return;
    }
    LLVMValueRef arms[] = {LLVMGetOperand(instruction, 1), LLVMGetOperand(instruction, 2)};
    require(
        widener, result,
        LLVMBuildSelect(builder, yes, holds_of(widener, arms[0]), holds_of(widener, arms[1]), ""));
    result->base =
        LLVMBuildSelect(builder, yes, base_of(widener, arms[0]), base_of(widener, arms[1]), "");
}

static void choice(const Widener *widener, LLVMValueRef select, Pattern pattern, Result *result)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef condition = vector_of(widener, LLVMGetOperand(select, 0), 0);
    condition = LLVMBuildFreeze(builder, condition, "");
    if (pattern.operand == 2)
        condition = LLVMBuildNot(builder, condition, "");
    require(widener, result, build_all(builder, condition));
    require(widener, result, holds_of(widener, LLVMGetOperand(select, pattern.operand)));
    result->base = base_of(widener, LLVMGetOperand(select, pattern.operand));
}

static void apply_rule_to_ends(const Widener *widener, LLVMValueRef instruction, Pattern pattern,
                               Result *result)
{
    Ends ends = ends_of(widener, instruction, pattern, result);
    if (pattern.rule == RULE_QUOTIENT) {
        quotient(widener, instruction, ends, result);
    } else if (pattern.rule == RULE_BITS) {
        bits(widener, instruction, pattern, ends, result);
    } else if (pattern.rule == RULE_CLAMP) {
        clamp(widener, (LLVMIntPredicate)pattern.inside, ends, result);
    } else {
        bool safe = pattern.rule == RULE_SAFE_EXTEND;
        if (!safe)
            require_no_wrap(widener, result, ends);
        result->base = LLVMBuildCast(widener->builder, safe ? LLVMSExt : ir_opcode(instruction),
                                     ends.first, LLVMTypeOf(instruction), "");
    }
}

void widen_pattern(Widener *widener, LLVMValueRef instruction)
{
    Pattern pattern = pattern_of(widener->shapes, instruction);
    Result result = {.holds = LLVMConstAllOnes(integer_type(widener->builder, 1))};
    if (pattern.rule == RULE_LINEAR)
        linear(widener, instruction, &result);
    else if (pattern.rule == RULE_ADDRESS)
        address(widener, instruction, &result);
    else if (pattern.rule == RULE_SHARED_BITS)
        shared_bits(widener, instruction, &result);
    else if (pattern.rule == RULE_CHOICE)
        choice(widener, instruction, pattern, &result);
    else if (pattern.rule == RULE_EITHER)
        either(widener, instruction, &result);
    else
        apply_rule_to_ends(widener, instruction, pattern, &result);

    LLVMValueRef *slots = slots_of(widener, instruction);
    if (shape_of(widener->shapes, instruction).kind == SHAPE_LIKELY) {
        slots[SLOT_BASE] = result.base;
        slots[SLOT_HOLDS] = result.holds;
    } else {
        slots[0] = result.base;
    }
}
