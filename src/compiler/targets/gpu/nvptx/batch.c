/* A work-item runs in order, so loads overlap only if they come before the first use of any. A
 * batch of a loop's rounds therefore begins with the loads of them all. Where it walks a row, it
 * starts at an aligned address, so that neighbouring accesses can become one.
 *
 *     do {                               do {
 *         out[i] = f(in[i]);                 if (4 rounds are left && aligned(out + i)) {
 *     } while (++i < n);                         a, b, c, d = in[i], in[i + 1], ...
 *                                                out[i] = f(a); out[i + 1] = f(b); ...; i += 3;
 *                                            } else {
 *                                                out[i] = f(in[i]);
 *                                            }
 *                                        } while (++i < n);
 */
#include "compiler/targets/gpu/nvptx/batch.h"

#include <string.h>

#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/ir/map.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum {
    /* With a smaller step, a batch's counters and their multiples of an access stay in 32 bits. */
    STEP_LIMIT = (1U << 31) / MOST_ROUNDS / WIDEST_ACCESS * 2,
    FEW_TRIPS = 16,
    LARGEST_GROWTH = 8192, /* of a function, to bound the time that it takes */
};

typedef struct Batcher {
    const BatchPlan *plan;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef single; /* the old body; its phis stay in the plan's block */
    LLVMBasicBlockRef latch;
    Map copies[MOST_ROUNDS];
} Batcher;

static const BatchAccess *access_of(const BatchPlan *plan, LLVMValueRef instruction)
{
    FOR_EACH (access, &plan->accesses)
        if (access->instruction == instruction)
            return access;
    return NULL;
}

static uint32_t alignment_of_walk(const BatchPlan *plan)
{
    uint32_t bytes = (uint32_t)plan->walk->size * plan->rounds;
    return bytes < WIDEST_ACCESS ? bytes : WIDEST_ACCESS;
}

/* How far the walk's first address lies past an aligned one. */
static uint32_t phase_of_walk(const BatchPlan *plan)
{
    return plan->walk->stride > 0 ? 0 : alignment_of_walk(plan) - (uint32_t)plan->walk->size;
}

/* What follows from the walk's alignment for an access of one round; at least 1. */
static unsigned derive_alignment(const BatchPlan *plan, const BatchAccess *access, unsigned round)
{
    if (plan->walk == NULL)
        return 1;
    LinearForm apart = linear_difference(&access->address, &plan->walk->address);
    uint32_t bits = alignment_of_walk(plan) | !apart.is_whole |
                    (phase_of_walk(plan) + apart.constant + (uint32_t)access->stride * round);
    for (const LinearTerm *term = apart.terms; term < apart.terms + apart.count; term++) {
        unsigned zeros = known_trailing_zeros(term->value, module_of(access->instruction));
        bits |= zeros < 32 ? term->scale << zeros : 0;
    }
    return bits & -bits;
}

static LLVMValueRef copy_of(Batcher *batcher, LLVMValueRef value, unsigned round);

/* As a constant offset from the first access that is a constant away. LLVM would not see that
 * through the extensions of indices. */
static LLVMValueRef strided_address(Batcher *batcher, const BatchAccess *access, unsigned round)
{
    for (const BatchAccess *base = batcher->plan->accesses.items;; base++) {
        LinearForm apart = linear_difference(&access->address, &base->address);
        if (base->stride != 0 && apart.is_whole && apart.count == 0)
            return build_field(batcher->builder, copy_of(batcher, address_of(base->instruction), 0),
                               (int32_t)apart.constant + (int64_t)access->stride * round);
    }
}

static LLVMValueRef copy_instruction(Batcher *batcher, LLVMValueRef instruction, unsigned round)
{
    const BatchAccess *access = access_of(batcher->plan, instruction);
    bool is_strided = access != NULL && access->stride != 0;
    unsigned count = operand_count(instruction);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned index = 0; index < count; index++)
        LLVMSetOperand(copy, index,
                       is_strided && index == count - 1
                           ? strided_address(batcher, access, round)
                           : copy_of(batcher, LLVMGetOperand(instruction, index), round));
    LLVMInsertIntoBuilder(batcher->builder, copy);
    if (is_strided && derive_alignment(batcher->plan, access, round) > LLVMGetAlignment(copy))
        LLVMSetAlignment(copy, derive_alignment(batcher->plan, access, round));
    return copy;
}

/* The value as it is in a round, which is worked out now unless it has been. */
static LLVMValueRef copy_of(Batcher *batcher, LLVMValueRef value, unsigned round)
{
    LLVMBasicBlockRef block =
        LLVMIsAInstruction(value) != NULL ? LLVMGetInstructionParent(value) : NULL;
    if (block == batcher->plan->block && round > 0)
        return copy_of(batcher, phi_input(value, batcher->latch), round - 1);
    if (block != batcher->single)
        return value;
    if (map_get(&batcher->copies[round], value) == NULL) {
        LLVMValueRef copy = copy_instruction(batcher, value, round);
        map_set(&batcher->copies[round], value, copy);
    }
    return map_get(&batcher->copies[round], value);
}

/* Whether the loop would go on after each round of a batch but the last. */
static LLVMValueRef has_rounds_left(Batcher *batcher)
{
    const LoopTest *test = &batcher->plan->test;
    LLVMBuilderRef builder = batcher->builder;
    LLVMValueRef tested = copy_of(batcher, test->tested, 0);
    LLVMTypeRef type = LLVMTypeOf(tested);
    LLVMValueRef step = test->falls ? LLVMBuildNeg(builder, test->step, "") : test->step;
    LLVMValueRef distance = test->falls ? LLVMBuildSub(builder, tested, test->limit, "")
                                        : LLVMBuildSub(builder, test->limit, tested, "");
    LLVMValueRef needed =
        LLVMBuildMul(builder, step, ir_integer(type, batcher->plan->rounds - 2), "");
    LLVMValueRef is_modest =
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, step, ir_integer(type, 1), ""),
                      ir_integer(type, STEP_LIMIT - 1), "");
    LLVMValueRef is_far = LLVMBuildICmp(builder, LLVMIntUGT, distance, needed, "");
    return LLVMBuildAnd(builder, LLVMBuildAnd(builder, is_modest, is_far, ""),
                        LLVMBuildICmp(builder, test->goes_on, tested, test->limit, ""), "");
}

static LLVMValueRef may_start_batch(Batcher *batcher)
{
    const BatchPlan *plan = batcher->plan;
    LLVMBuilderRef builder = batcher->builder;
    LLVMValueRef may_start = has_rounds_left(batcher);
    if (plan->walk == NULL)
        return may_start;
    LLVMValueRef address = copy_of(batcher, address_of(plan->walk->instruction), 0);
    LLVMValueRef phase =
        LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, address, integer_type(builder, 32), ""),
                     build_i32(builder, alignment_of_walk(plan) - 1), "");
    return LLVMBuildAnd(
        builder, may_start,
        LLVMBuildICmp(builder, LLVMIntEQ, phase, build_i32(builder, phase_of_walk(plan)), ""), "");
}

static void build_rounds(Batcher *batcher)
{
    const BatchPlan *plan = batcher->plan;
    FOR_EACH (access, &plan->accesses)
        for (unsigned round = 0; round < plan->rounds && access->is_early; round++)
            copy_of(batcher, access->instruction, round);
    for (unsigned round = 0; round < plan->rounds; round++)
        FOR_INSTRUCTIONS (instruction, batcher->single)
            if (LLVMIsATerminatorInst(instruction) == NULL)
                copy_of(batcher, instruction, round);
}

/* One use that is to take a value from whichever path ran. */
typedef struct LaterUse {
    LLVMValueRef user;
    unsigned position;
    LLVMValueRef values[2]; /* after a single round, and after a batch */
} LaterUse;

typedef ARRAY_OF(LaterUse) LaterUses;

static void list_later_uses(const Batcher *batcher, LLVMValueRef value, LaterUses *uses)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMGetInstructionParent(user) == batcher->single)
            continue;
        unsigned position = 0;
        while (LLVMGetOperandUse(user, position) != use)
            position++;
        array_push(uses, (LaterUse){user, position, {value, NULL}});
    }
}

static void batch_loop(const BatchPlan *plan)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(plan->block);
    LLVMValueRef first = LLVMGetFirstInstruction(plan->block);
    while (ir_opcode(first) == LLVMPHI)
        first = LLVMGetNextInstruction(first);
    Batcher batcher = {.plan = plan, .single = split_block_at(first)};
    batcher.latch = split_block_at(branch);
    LaterUses uses = {0};
    FOR_PHIS (phi, plan->block)
        list_later_uses(&batcher, phi, &uses);
    FOR_INSTRUCTIONS (instruction, batcher.single)
        list_later_uses(&batcher, instruction, &uses);

    LLVMValueRef entry = LLVMGetBasicBlockTerminator(plan->block);
    LLVMBuilderRef builder = batcher.builder = ir_builder_before(entry);
    LLVMBasicBlockRef paths[] = {batcher.single, build_block(builder, "batch")};
    LLVMBuildCondBr(builder, may_start_batch(&batcher), paths[1], paths[0]);
    LLVMInstructionEraseFromParent(entry);
    LLVMPositionBuilderAtEnd(builder, paths[1]);
    build_rounds(&batcher);
    FOR_EACH (use, &uses)
        use->values[1] = copy_of(&batcher, use->values[0], plan->rounds - 1);
    LLVMBuildBr(builder, batcher.latch);

    LLVMPositionBuilderBefore(builder, branch);
    FOR_EACH (use, &uses) {
        LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(use->values[0]), "");
        LLVMAddIncoming(phi, use->values, paths, COUNT_OF(paths));
        LLVMSetOperand(use->user, use->position, phi);
    }
    set_loop_hint(branch, "llvm.loop.unroll.disable", 0);
    LLVMDisposeBuilder(builder);
    array_free(&uses);
    for (unsigned round = 0; round < plan->rounds; round++)
        map_free(&batcher.copies[round]);
}

/* LLVM unrolls a loop whole only if it has as many rounds in every work-item. */
static bool is_short_for_all(const BatchPlan *plan)
{
    Recurrence recurrence;
    return plan->most_trips > 1 && plan->most_trips <= FEW_TRIPS && plan->accesses.count > 0 &&
           find_recurrence(plan->test.counter, &recurrence) && !LLVMIsConstant(recurrence.start);
}

void nvptx_batch_loops(const GpuJob *job, LLVMValueRef function)
{
    unsigned growth = 0;
    FOR_BLOCKS (block, function) {
        if (growth > LARGEST_GROWTH)
            return;
        BatchPlan plan;
        if (plan_batch(block, job->variant.flags, &plan)) {
            batch_loop(&plan);
            growth += plan.rounds * plan.length;
        } else if (is_short_for_all(&plan)) {
            set_loop_hint(LLVMGetBasicBlockTerminator(block), "llvm.loop.unroll.count",
                          plan.most_trips);
            growth += plan.most_trips * plan.length;
        }
        array_free(&plan.accesses);
    }
}
