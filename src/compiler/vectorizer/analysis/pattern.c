/* Recognizes the integer and pointer arithmetic that keeps lanes evenly spaced. */
#include "compiler/vectorizer/analysis/pattern.h"

#include "compiler/bridge/analysis.h"

enum { DEEPEST_CONDITION = 3 };

static const Pattern none = {.rule = RULE_NONE};

static unsigned bits_of(LLVMValueRef value)
{
    return is_integer(LLVMTypeOf(value)) ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 64;
}

static Pattern linear(LLVMValueRef instruction, uint64_t stride)
{
    unsigned spare = 64 - bits_of(instruction);
    return (Pattern){.rule = RULE_LINEAR, .stride = (int64_t)(stride << spare) >> spare};
}

static uint64_t packet_span(const Shapes *shapes, Shape shape)
{
    return (uint64_t)llabs(shape.stride) * (shapes->packing.width - 1);
}

/* A packet whose ends have the same sign has not wrapped, if it covers under a quarter of the type.
 */
static bool packet_is_short(const Shapes *shapes, LLVMValueRef value)
{
    return bits_of(value) > 2 && bits_of(value) <= 64 &&
           packet_span(shapes, shape_of(shapes, value)) < UINT64_C(1) << (bits_of(value) - 2);
}

static Pattern extension(const Shapes *shapes, LLVMValueRef instruction)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    if (!packet_is_short(shapes, operand))
        return none;
    bool as_signed = ir_opcode(instruction) == LLVMSExt || LLVMGetNNeg(instruction) ||
                     known_not_negative(operand, shapes->module);
    bool safe = as_signed && known_sign_bits(operand, shapes->module) > 1;
    return (Pattern){.rule = safe ? RULE_SAFE_EXTEND : RULE_EXTEND,
                     .tested = !safe,
                     .stride = shape_of(shapes, operand).stride};
}

static Pattern address(const Shapes *shapes, LLVMValueRef gep)
{
    GepTerms terms;
    Shape pointer = operand_shape(shapes, gep, 0);
    if (pointer.kind == SHAPE_VARYING || !gep_terms(gep, shapes->module, &terms))
        return none;
    bool tested = pointer.kind == SHAPE_LIKELY;
    uint64_t stride = (uint64_t)pointer.stride;
    for (unsigned term = 0; term < terms.count; term++) {
        LLVMValueRef index = narrow_index(shapes, gep, terms.terms[term].index);
        Shape shape = shape_of(shapes, index);
        bool may_wrap = LLVMTypeOf(index) != ir_size_type(shapes->module) &&
                        (bits_of(index) != 32 || !points_into_small_object(shapes, gep));
        if (shape.kind == SHAPE_VARYING || (shape.stride != 0 && may_wrap))
            return none;
        tested |= shape.kind == SHAPE_LIKELY;
        stride += (uint64_t)shape.stride * (uint64_t)terms.terms[term].scale;
    }
    return (Pattern){.rule = RULE_ADDRESS, .tested = tested, .stride = (int64_t)stride};
}

/* Finds the operand with a stride, where the other is uniform. */
static Pattern against_uniform(const Shapes *shapes, LLVMValueRef instruction, Rule rule)
{
    unsigned operand = operand_shape(shapes, instruction, 0).kind == SHAPE_UNIFORM;
    if (operand_shape(shapes, instruction, !operand).kind != SHAPE_UNIFORM ||
        !packet_is_short(shapes, LLVMGetOperand(instruction, operand)))
        return none;
    return (Pattern){.rule = rule,
                     .tested = true,
                     .stride = operand_shape(shapes, instruction, operand).stride,
                     .operand = operand};
}

static Pattern quotient(const Shapes *shapes, LLVMValueRef instruction)
{
    Pattern pattern = against_uniform(shapes, instruction, RULE_QUOTIENT);
    int64_t divisor;
    if (pattern.operand != 0)
        return none;
    if (constant_integer(LLVMGetOperand(instruction, 1), &divisor)) {
        if (!is_division(instruction))
            divisor = INT64_C(1) << (divisor < 0 || divisor > 62 ? 62 : divisor);
        if (divisor <= (int64_t)packet_span(shapes, operand_shape(shapes, instruction, 0)))
            return none;
    }
    if (ir_opcode(instruction) != LLVMURem && ir_opcode(instruction) != LLVMSRem)
        pattern.stride = 0;
    return pattern;
}

static Pattern bitwise(const Shapes *shapes, LLVMValueRef instruction)
{
    Pattern pattern = against_uniform(shapes, instruction, RULE_BITS);
    if (pattern.rule == RULE_NONE)
        return none;
    uint64_t span = packet_span(shapes, operand_shape(shapes, instruction, pattern.operand));
    unsigned needed = 64 - (unsigned)__builtin_clzll(span | 1);
    pattern.low_bits = needed;

    int64_t mask;
    if (!constant_integer(LLVMGetOperand(instruction, !pattern.operand), &mask))
        return pattern;
    bool ones = (mask & 1) != 0;
    pattern.low_bits = (unsigned)__builtin_ctzll((uint64_t)(ones ? ~mask : mask) |
                                                 UINT64_C(1) << (bits_of(instruction) - 1));
    if (pattern.low_bits < needed)
        return none;
    if (ir_opcode(instruction) == LLVMXor)
        pattern.stride = ones ? -pattern.stride : pattern.stride;
    else if (ones != (ir_opcode(instruction) == LLVMAnd))
        pattern.stride = 0;
    return pattern;
}

static Pattern clamp(const Shapes *shapes, LLVMValueRef call)
{
    Pattern pattern = against_uniform(shapes, call, RULE_CLAMP);
    if (is_intrinsic(call, "abs")) {
        pattern.bound = LLVMConstNull(LLVMTypeOf(call));
        pattern.inside = LLVMIntSGE;
        return pattern;
    }
    pattern.bound = LLVMGetOperand(call, !pattern.operand);
    if (is_intrinsic(call, "smin") || is_intrinsic(call, "smax"))
        pattern.inside = is_intrinsic(call, "smin") ? LLVMIntSLE : LLVMIntSGE;
    else
        pattern.inside = is_intrinsic(call, "umin") ? LLVMIntULE : LLVMIntUGE;
    return pattern;
}

/* A condition on positions, such as a border test, is the same along most packets. */
static bool is_positional(const Shapes *shapes, LLVMValueRef condition, int depth)
{
    LLVMOpcode opcode = ir_opcode(condition);
    if (shape_of(shapes, condition).kind == SHAPE_UNIFORM)
        return true;
    if (opcode == LLVMICmp)
        return operand_shape(shapes, condition, 0).kind != SHAPE_VARYING &&
               operand_shape(shapes, condition, 1).kind != SHAPE_VARYING;
    bool holds = depth > 0 && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                               opcode == LLVMSelect || opcode == LLVMFreeze);
    for (unsigned index = 0; holds && index < operand_count(condition); index++)
        holds = is_positional(shapes, LLVMGetOperand(condition, index), depth - 1);
    return holds;
}

/* Makes a clamp of `x < bound ? x : other` and its kin, whose test needs no vector. */
static Pattern bounded_choice(const Shapes *shapes, LLVMValueRef select, Pattern pattern)
{
    static const struct {
        unsigned opposite;
        unsigned swapped;
    } orders[] = {
        [LLVMIntUGT] = {LLVMIntULE, LLVMIntULT}, [LLVMIntUGE] = {LLVMIntULT, LLVMIntULE},
        [LLVMIntULT] = {LLVMIntUGE, LLVMIntUGT}, [LLVMIntULE] = {LLVMIntUGT, LLVMIntUGE},
        [LLVMIntSGT] = {LLVMIntSLE, LLVMIntSLT}, [LLVMIntSGE] = {LLVMIntSLT, LLVMIntSLE},
        [LLVMIntSLT] = {LLVMIntSGE, LLVMIntSGT}, [LLVMIntSLE] = {LLVMIntSGT, LLVMIntSGE},
    };
    LLVMValueRef test = LLVMGetOperand(select, 0);
    LLVMValueRef chosen = LLVMGetOperand(select, pattern.operand);
    if (ir_opcode(test) != LLVMICmp || !is_integer(LLVMTypeOf(chosen)) ||
        !packet_is_short(shapes, chosen))
        return pattern;
    unsigned side = LLVMGetOperand(test, 1) == chosen;
    unsigned inside = LLVMGetICmpPredicate(test);
    if (LLVMGetOperand(test, side) != chosen || inside == LLVMIntEQ || inside == LLVMIntNE ||
        operand_shape(shapes, test, !side).kind != SHAPE_UNIFORM)
        return pattern;
    inside = side == 1 ? orders[inside].swapped : inside;
    pattern.rule = RULE_CLAMP;
    pattern.inside = pattern.operand == 2 ? orders[inside].opposite : inside;
    pattern.bound = LLVMGetOperand(test, !side);
    return pattern;
}

/* The other arm has none, and is taken to be for a border. */
static Pattern choice_of_pattern(const Shapes *shapes, LLVMValueRef select, unsigned operand)
{
    Shape chosen = operand_shape(shapes, select, operand);
    if (chosen.kind == SHAPE_VARYING || chosen.stride == 0 ||
        !is_positional(shapes, LLVMGetOperand(select, 0), DEEPEST_CONDITION))
        return none;
    return bounded_choice(
        shapes, select,
        (Pattern){
            .rule = RULE_CHOICE, .tested = true, .stride = chosen.stride, .operand = operand});
}

static Pattern choice(const Shapes *shapes, LLVMValueRef select)
{
    Shape yes = operand_shape(shapes, select, 1);
    Shape no = operand_shape(shapes, select, 2);
    if (yes.kind == SHAPE_VARYING || no.kind == SHAPE_VARYING)
        return choice_of_pattern(shapes, select, yes.kind == SHAPE_VARYING ? 2 : 1);
    if (operand_shape(shapes, select, 0).kind == SHAPE_UNIFORM && yes.stride == no.stride)
        return (Pattern){.rule = RULE_LINEAR,
                         .tested = yes.kind == SHAPE_LIKELY || no.kind == SHAPE_LIKELY,
                         .stride = yes.stride};
    if (!is_positional(shapes, LLVMGetOperand(select, 0), DEEPEST_CONDITION))
        return none;
    if (yes.stride == no.stride)
        return (Pattern){.rule = RULE_EITHER, .tested = true, .stride = yes.stride};
    /* The arm that moves on is the usual one: the other is a bound or a reflection. */
    bool prefers_no = yes.stride == 0 || (no.stride != 0 && no.stride > yes.stride);
    /* Where all lanes choose alike, it is the one that does more work: the other is a special case.
     */
    if (operand_shape(shapes, select, 0).kind == SHAPE_UNIFORM && no.kind != yes.kind)
        prefers_no = no.kind > yes.kind;
    return bounded_choice(shapes, select,
                          (Pattern){.rule = RULE_CHOICE,
                                    .tested = true,
                                    .stride = prefers_no ? no.stride : yes.stride,
                                    .operand = 1U + prefers_no});
}

static Pattern binary(const Shapes *shapes, LLVMValueRef instruction)
{
    uint64_t left = (uint64_t)operand_shape(shapes, instruction, 0).stride;
    uint64_t right = (uint64_t)operand_shape(shapes, instruction, 1).stride;
    LLVMOpcode opcode = ir_opcode(instruction);
    int64_t constant = 0;
    bool by_constant = constant_integer(LLVMGetOperand(instruction, 1), &constant);
    bool shifts = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;

    if (is_division(instruction) || (shifts && opcode != LLVMShl))
        return quotient(shapes, instruction);
    if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction)))
        return linear(instruction, left + right);
    if (opcode == LLVMSub)
        return linear(instruction, left - right);
    if (opcode == LLVMMul && by_constant)
        return linear(instruction, left * (uint64_t)constant);
    if (opcode == LLVMShl && by_constant && (uint64_t)constant < bits_of(instruction))
        return linear(instruction, left << constant);
    if (opcode == LLVMXor && constant == -1)
        return linear(instruction, -left);
    if (left == 0 && right == 0 && !shifts)
        return linear(instruction, 0);
    return opcode == LLVMMul || shifts ? none : bitwise(shapes, instruction);
}

static uint64_t differing_bits(const Shapes *shapes, LLVMValueRef value, int depth);

static uint64_t differing_bits_of_result(const Shapes *shapes, LLVMValueRef instruction, int depth)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    uint64_t left = differing_bits(shapes, LLVMGetOperand(instruction, 0), depth - 1);
    if (opcode == LLVMZExt || opcode == LLVMTrunc)
        return left;
    LLVMValueRef second = LLVMGetOperand(instruction, 1);
    int64_t constant;
    if (left == UINT64_MAX) /* an idle lane may hold poison, which no mask clears */
        return left;
    if (constant_integer(second, &constant)) {
        if (opcode == LLVMAnd)
            return left & (uint64_t)constant;
        if ((opcode == LLVMShl || opcode == LLVMLShr) && (uint64_t)constant < 64)
            return opcode == LLVMShl ? left << constant : left >> constant;
    }
    uint64_t right = differing_bits(shapes, second, depth - 1);
    /* A disjoint `or` is widened as a sum, and may carry in an idle lane. */
    bool adds = opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(instruction));
    if (!adds && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor))
        return left | right;
    if (!adds || (left != 0 && right != 0))
        return UINT64_MAX;
    unsigned zeros = known_trailing_zeros(LLVMGetOperand(instruction, right == 0), shapes->module);
    return zeros < 64 && (left | right) >> zeros == 0 ? left | right : UINT64_MAX; /* no carries */
}

/* The bits in which the lanes of a packet, idle ones too, may differ. */
static uint64_t differing_bits(const Shapes *shapes, LLVMValueRef value, int depth)
{
    if (shape_of(shapes, value).kind == SHAPE_UNIFORM)
        return 0;
    if (LLVMIsAArgument(value) != NULL)
        return shapes->packing.parameters[shape_index(shapes, value)].aligned
                   ? shapes->packing.width - 1
                   : UINT64_MAX;
    LLVMOpcode opcode = ir_opcode(value);
    if (depth == 0 || !is_integer(LLVMTypeOf(value)) ||
        (LLVMIsABinaryOperator(value) == NULL && opcode != LLVMZExt && opcode != LLVMTrunc))
        return UINT64_MAX;
    return differing_bits_of_result(shapes, value, depth);
}

static Pattern integer_pattern(const Shapes *shapes, LLVMValueRef instruction)
{
    uint64_t stride = (uint64_t)operand_shape(shapes, instruction, 0).stride;
    switch (ir_opcode(instruction)) {
    case LLVMSExt:
    case LLVMZExt:
        return extension(shapes, instruction);
    case LLVMPtrToInt:
        return LLVMTypeOf(instruction) == ir_size_type(shapes->module) ? linear(instruction, stride)
                                                                       : none;
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
        return linear(instruction, stride);
    default:
        break;
    }
    if (LLVMIsABinaryOperator(instruction) != NULL)
        return binary(shapes, instruction);
    return is_extremum(instruction) || is_intrinsic(instruction, "abs") ? clamp(shapes, instruction)
                                                                        : none;
}

Pattern pattern_of(const Shapes *shapes, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!is_pointer(type) && !(is_integer(type) && bits_of(instruction) >= 8))
        return none;
    if (bits_of(instruction) > 64 || operand_count(instruction) == 0)
        return none;
    if (ir_opcode(instruction) == LLVMGetElementPtr)
        return address(shapes, instruction);
    if (ir_opcode(instruction) == LLVMSelect)
        return choice(shapes, instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if ((ir_opcode(instruction) == LLVMZExt || ir_opcode(instruction) == LLVMSExt) &&
        bits_of(first) == 1 && is_positional(shapes, first, DEEPEST_CONDITION))
        return (Pattern){.rule = RULE_EITHER, .tested = true};
    if ((ir_opcode(instruction) == LLVMAnd || ir_opcode(instruction) == LLVMLShr) &&
        differing_bits_of_result(shapes, instruction, 6) == 0)
        return (Pattern){.rule = RULE_SHARED_BITS};

    bool tested = false;
    for (unsigned index = 0; index < operand_count(instruction); index++) {
        ShapeKind kind = operand_shape(shapes, instruction, index).kind;
        if (kind == SHAPE_VARYING)
            return none;
        tested |= kind == SHAPE_LIKELY;
    }
    Pattern pattern = integer_pattern(shapes, instruction);
    pattern.tested |= tested;
    return pattern;
}
