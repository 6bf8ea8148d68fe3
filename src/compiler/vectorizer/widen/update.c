/* Updates memory at places that data picks, lane by lane and without a loop: local atomics, and
 * additions that leave their gather unused. */
#include "compiler/vectorizer/widen/memory.h"

enum { BATCH = 8, DEEPEST_INDEX = 4, NEARBY = 200 };

/* Lanes often meet, and then the offsets must come from memory. Extracted from a register one by
 * one, they make the same updates several times slower on Zen 4. They are quickest from where their
 * data is, and else pass through the stack. */
typedef struct HeldOffsets {
    Addresses addresses;
    LLVMValueRef spill; /* NULL if they are constants, or if `split` leads to their data */
    SplitAddress split;
    LLVMValueRef batch[BATCH];
} HeldOffsets;

/* True of a load of adjacent data that the update cannot have changed, or of bits cut out of it. */
static bool can_be_read_again(const Widener *widener, LLVMValueRef value, LLVMValueRef update,
                              int depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    if (opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc ||
        ((opcode == LLVMAnd || opcode == LLVMLShr || opcode == LLVMExtractElement) &&
         LLVMIsConstant(LLVMGetOperand(value, 1))))
        return depth < DEEPEST_INDEX &&
               can_be_read_again(widener, LLVMGetOperand(value, 0), update, depth + 1);
    if (opcode != LLVMLoad || is_volatile_or_atomic(value) ||
        shape_of(widener->shapes, address_of(value)).kind != SHAPE_AFFINE ||
        (space_of(address_of(value)) != IR_GLOBAL && space_of(address_of(value)) != IR_CONSTANT))
        return false;
    for (int step = 0; update != NULL && update != value && step < NEARBY; step++) {
        if (has_side_effects(update) &&
            (address_of(update) == NULL || space_of(address_of(update)) != IR_LOCAL))
            return false;
        update = LLVMGetPreviousInstruction(update);
    }
    return update == value;
}

static LLVMValueRef read_again(const Widener *widener, LLVMValueRef value, unsigned lane)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef operands[2] = {LLVMGetOperand(value, 0),
                                operand_count(value) > 1 ? LLVMGetOperand(value, 1) : NULL};
    operands[0] = ir_opcode(value) == LLVMLoad
                      ? build_field(builder, base_of(widener, operands[0]),
                                    lane * shape_of(widener->shapes, operands[0]).stride)
                      : read_again(widener, operands[0], lane);
    return build_copy(builder, value, operands);
}

static HeldOffsets hold_offsets(const Widener *widener, LLVMValueRef update, Addresses addresses,
                                bool has_every_lane)
{
    HeldOffsets held = {.addresses = addresses};
    if (has_every_lane && space_of(address_of(update)) == IR_LOCAL &&
        split_address(widener->shapes, address_of(update), &held.split) &&
        held.split.apart.count == 1 &&
        can_be_read_again(widener, held.split.apart.terms[0].index, update, 0))
        return held;
    held.split.root = NULL;
    if (!LLVMIsConstant(addresses.offsets)) {
        held.spill = build_variable(widener->builder, LLVMTypeOf(addresses.offsets), NULL);
        LLVMBuildStore(widener->builder, addresses.offsets, held.spill);
    }
    return held;
}

static LLVMValueRef fetch_place(const Widener *widener, const HeldOffsets *held, unsigned lane)
{
    LLVMBuilderRef builder = widener->builder;
    if (held->split.root != NULL) {
        LLVMValueRef index =
            LLVMBuildIntCast2(builder, read_again(widener, held->split.apart.terms[0].index, lane),
                              held->split.type, true, "");
        return address_at(
            widener, &held->split,
            LLVMBuildMul(builder, index, build_i32(builder, held->split.apart.terms[0].scale), ""));
    }
    if (held->spill == NULL)
        return pointer_at(widener, &held->addresses,
                          build_get_part(builder, held->addresses.offsets, lane));
    LLVMValueRef offset =
        LLVMBuildLoad2(builder, LLVMGetElementType(LLVMGetAllocatedType(held->spill)),
                       place_in(widener, held->spill, build_i32(builder, lane)), "");
    LLVMSetVolatile(offset, true); /* or LLVM would extract it after all */
    return pointer_at(widener, &held->addresses, offset);
}

/* Call it for each lane in order. The offsets come back in batches, because a processor may hold a
 * load until it knows where all earlier stores go, and then each update would wait for the last. */
static LLVMValueRef held_place(const Widener *widener, HeldOffsets *held, unsigned lane)
{
    for (unsigned next = 0; lane % BATCH == 0 && next < BATCH && lane + next < widener->width;
         next++)
        held->batch[next] = fetch_place(widener, held, lane + next);
    return held->batch[lane % BATCH];
}

LLVMValueRef amount_added(const MemoryAccess *access)
{
    LLVMValueRef sum = LLVMGetOperand(access->instruction, 0);
    if (access->count != 1 || is_vector(LLVMTypeOf(sum)) ||
        (ir_opcode(sum) != LLVMAdd && ir_opcode(sum) != LLVMFAdd) ||
        LLVMGetNextUse(LLVMGetFirstUse(sum)) != NULL)
        return NULL;
    LLVMValueRef before = access->instruction;
    while ((before = LLVMGetPreviousInstruction(before)) != NULL) {
        bool loads = ir_opcode(before) == LLVMLoad && !is_volatile_or_atomic(before);
        bool is_left = before == LLVMGetOperand(sum, 0);
        if (loads && (is_left || before == LLVMGetOperand(sum, 1)) &&
            address_of(before) == access->pointer &&
            LLVMGetNextUse(LLVMGetFirstUse(before)) == NULL)
            return LLVMGetOperand(sum, is_left);
        if (!loads && !is_pure(before))
            break;
    }
    return NULL;
}

/* Idle lanes add nothing. */
void add_by_hand(const Widener *widener, const MemoryAccess *access, const Addresses *addresses,
                 LLVMValueRef amount)
{
    LLVMBuilderRef builder = widener->builder;
    LLVMOpcode opcode = ir_opcode(LLVMGetOperand(access->instruction, 0));
    HeldOffsets held =
        hold_offsets(widener, access->instruction,
                     (Addresses){addresses->base, fill_idle_lanes(widener, addresses->offsets)},
                     mask_is_full(widener));
    LLVMValueRef amounts = vector_of(widener, amount, 0);
    LLVMValueRef nothing = LLVMConstNull(LLVMTypeOf(amounts));
    if (!mask_is_full(widener))
        amounts =
            LLVMBuildSelect(builder, widener->mask, amounts,
                            opcode == LLVMFAdd ? LLVMBuildFNeg(builder, nothing, "") : nothing, "");
    for (unsigned lane = 0; lane < widener->width; lane++) {
        LLVMValueRef place = held_place(widener, &held, lane);
        LLVMValueRef old = build_load(builder, access->element, place, access->alignment);
        build_store(
            builder,
            LLVMBuildBinOp(builder, opcode, old, build_get_part(builder, amounts, lane), ""), place,
            access->alignment);
    }
}

void widen_local_atomic(Widener *widener, LLVMValueRef atomic)
{
    LLVMBuilderRef builder = widener->builder;
    Fork fork = fork_begin(builder, build_all(builder, widener->mask), true);
    Addresses addresses = addresses_of(widener, address_of(atomic));
    LLVMValueRef values = vector_of(widener, LLVMGetOperand(atomic, 1), 0);
    HeldOffsets held = hold_offsets(widener, atomic, addresses, true);
    LLVMValueRef olds = LLVMGetPoison(LLVMTypeOf(values));
    for (unsigned lane = 0; lane < widener->width; lane++) {
        LLVMValueRef operands[] = {held_place(widener, &held, lane),
                                   build_get_part(builder, values, lane)};
        olds = build_set_part(builder, olds, lane, build_copy(builder, atomic, operands));
    }
    fork_else(&fork);
    widen_each_lane(widener, atomic);
    fork_end(&fork);
    LLVMValueRef *slot = slots_of(widener, atomic);
    *slot = fork_value(&fork, olds, *slot);
}
