/* Combines a packet's atomic operations on one address into a single one.
 *
 *     old = atomic_add(p, v)   ->   old = atomic_add(p, sum of v) + sum of v in earlier lanes
 */
#include "compiler/vectorizer/plan/deferred.h"
#include "compiler/vectorizer/widen/memory.h"

static LLVMValueRef neutral_lanes(LLVMTypeRef type, Neutral neutral)
{
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(LLVMGetElementType(type)) - 1);
    const uint64_t values[] = {[NEUTRAL_ZERO] = 0,
                               [NEUTRAL_ONES] = UINT64_MAX,
                               [NEUTRAL_LEAST] = sign,
                               [NEUTRAL_GREATEST] = sign - 1};
    return ir_integer(type, (long long)values[neutral]);
}

static LLVMValueRef sums_before(const Widener *widener, LLVMValueRef values)
{
    LLVMValueRef sums = values;
    for (unsigned distance = 1; distance < widener->width; distance *= 2) {
        int indices[MAX_WIDTH];
        for (unsigned lane = 0; lane < widener->width; lane++)
            indices[lane] = (int)(lane < distance ? widener->width : lane - distance);
        LLVMValueRef earlier = build_shuffle(
            widener->builder, sums, LLVMConstNull(LLVMTypeOf(sums)), indices, widener->width);
        sums = LLVMBuildAdd(widener->builder, sums, earlier, "");
    }
    return LLVMBuildSub(widener->builder, sums, values, "");
}

/* The old values, of which those in `mask` count. */
static LLVMValueRef combine(const Widener *widener, LLVMValueRef atomic, LLVMValueRef address,
                            LLVMValueRef mask)
{
    LLVMBuilderRef builder = widener->builder;
    const Combination *combination = combination_of(atomic);
    LLVMValueRef values = vector_of(widener, LLVMGetOperand(atomic, 1), 0);
    LLVMTypeRef type = LLVMTypeOf(values);
    values = LLVMBuildSelect(builder, mask, values, neutral_lanes(type, combination->neutral), "");

    LLVMValueRef operands[] = {address,
                               build_intrinsic(builder, combination->reduction, &type, 1, &values)};
    LLVMValueRef old = build_splat(builder, build_copy(builder, atomic, operands), widener->width);
    LLVMOpcode step = combination->operation == LLVMAtomicRMWBinOpSub ? LLVMSub : LLVMAdd;
    return LLVMGetFirstUse(atomic) == NULL
               ? old
               : LLVMBuildBinOp(builder, step, old, sums_before(widener, values), "");
}

void widen_combined_atomic(Widener *widener, LLVMValueRef atomic)
{
    *slots_of(widener, atomic) =
        combine(widener, atomic, base_of(widener, address_of(atomic)), widener->mask);
}

/* Combines the lanes at the first lane's address, then those at the next that is left, and so on.
 */
static LLVMValueRef combine_by_address(const Widener *widener, LLVMValueRef atomic,
                                       LLVMValueRef addresses)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(atomic), widener->width);
    LLVMValueRef results = build_variable(builder, type, NULL);
    LLVMBuildStore(builder, LLVMConstNull(type), results);
    CountedLoop loop = loop_begin(builder, widener->mask);
    Widener left = *widener;
    left.mask = loop.index;
    LLVMValueRef address = LLVMBuildExtractElement(builder, addresses, first_lane(&left), "");
    LLVMValueRef same = LLVMBuildICmp(builder, LLVMIntEQ, addresses,
                                      build_splat(builder, address, widener->width), "");
    same = LLVMBuildAnd(builder, same, left.mask, "");
    LLVMValueRef olds = combine(widener, atomic, address, same);
    olds = LLVMBuildSelect(builder, same, olds, LLVMBuildLoad2(builder, type, results, ""), "");
    LLVMBuildStore(builder, olds, results);
    LLVMValueRef rest = LLVMBuildXor(builder, left.mask, same, "");
    loop_repeat(&loop, rest, build_any(builder, rest));
    return olds;
}

static bool may_meet_at_addresses(const Widener *widener, LLVMValueRef instruction)
{
    if (!atomic_could_combine(instruction) || widener->width < 8 ||
        deferral_of(instruction).kind != DEFER_NOTHING)
        return false;
    Shape shape = shape_of(widener->shapes, address_of(instruction));
    return space_of(address_of(instruction)) != IR_LOCAL && shape.stride == 0;
}

/* Several neighbours that share an address are the sign that many lanes do. */
void widen_varying_atomic(Widener *widener, LLVMValueRef atomic)
{
    if (!may_meet_at_addresses(widener, atomic)) {
        widen_each_lane(widener, atomic);
        return;
    }
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef addresses =
        LLVMBuildFreeze(builder, vector_of(widener, address_of(atomic), 0), "");
    int next[MAX_WIDTH];
    for (unsigned lane = 0; lane < widener->width; lane++)
        next[lane] = (int)((lane + 1) % widener->width);
    LLVMValueRef meet =
        LLVMBuildICmp(builder, LLVMIntEQ, addresses,
                      build_shuffle(builder, addresses, NULL, next, widener->width), "");
    meet = build_mask_bits(builder, LLVMBuildAnd(builder, meet, widener->mask, ""));
    LLVMTypeRef bits = LLVMTypeOf(meet);
    Fork fork = fork_begin(builder,
                           LLVMBuildICmp(builder, LLVMIntUGE,
                                         build_intrinsic(builder, "llvm.ctpop", &bits, 1, &meet),
                                         ir_integer(bits, widener->width / 4), ""),
                           false);
    LLVMValueRef combined = combine_by_address(widener, atomic, addresses);
    fork_else(&fork);
    widen_each_lane(widener, atomic);
    fork_end(&fork);
    LLVMValueRef *slot = slots_of(widener, atomic);
    *slot = fork_value(&fork, combined, *slot);
}
