/* Finds the loops that wait for memory once in every round: those that store, as the next round's
 * loads would follow that, and those in which each work-item walks a row of its own, as a warp's
 * access then takes a turn of the cache for each lane, whatever its width. */
#include <string.h>

#include "abi/variant.h"
#include "compiler/ir/build.h"
#include "compiler/targets/gpu/nvptx/batch.h"
#include "compiler/targets/gpu/nvptx/nvptx.h"

enum {
    LONGEST_BATCH = 1024, /* in instructions */
    LONGEST_ADDRESS = 8,
    FEWEST_ROUNDS = 4,
    /* Of registers for early loads. Beside many resident work-items, more would displace some. */
    USUAL_BYTES = 64,
    FEW_ITEMS_BYTES = 256,
};

static bool is_in(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAInstruction(value) != NULL && LLVMGetInstructionParent(value) == block;
}

static bool is_counter(LLVMValueRef value, LLVMBasicBlockRef block, Recurrence *recurrence)
{
    return is_in(value, block) && find_recurrence(value, recurrence) &&
           !is_in(recurrence->step, block) && !is_in(recurrence->start, block);
}

static bool has_unroll_pragma(LLVMValueRef branch)
{
    LLVMContextRef context = LLVMGetValueContext(branch);
    LLVMValueRef loop = LLVMGetMetadata(
        branch, LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop")));
    for (int index = 1; loop != NULL && index < LLVMGetNumOperands(loop); index++) {
        LLVMValueRef property = LLVMGetOperand(loop, (unsigned)index);
        unsigned length = 0;
        const char *name = LLVMGetNumOperands(property) > 0
                               ? LLVMGetMDString(LLVMGetOperand(property, 0), &length)
                               : NULL;
        if (name != NULL && memmem(name, length, ".unroll.", strlen(".unroll.")) != NULL)
            return true;
    }
    return false;
}

/* Each row is a predicate, its negation, and itself with the operands exchanged. */
static const LLVMIntPredicate *relatives_of(LLVMIntPredicate predicate)
{
    static const LLVMIntPredicate rows[][3] = {
        {LLVMIntEQ, LLVMIntNE, LLVMIntEQ},    {LLVMIntNE, LLVMIntEQ, LLVMIntNE},
        {LLVMIntUGT, LLVMIntULE, LLVMIntULT}, {LLVMIntUGE, LLVMIntULT, LLVMIntULE},
        {LLVMIntULT, LLVMIntUGE, LLVMIntUGT}, {LLVMIntULE, LLVMIntUGT, LLVMIntUGE},
        {LLVMIntSGT, LLVMIntSLE, LLVMIntSLT}, {LLVMIntSGE, LLVMIntSLT, LLVMIntSLE},
        {LLVMIntSLT, LLVMIntSGE, LLVMIntSGT}, {LLVMIntSLE, LLVMIntSGT, LLVMIntSGE},
    };
    return rows[predicate - LLVMIntEQ];
}

static bool find_test(LLVMBasicBlockRef block, LoopTest *test)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (ir_opcode(branch) != LLVMBr || !LLVMIsConditional(branch) ||
        (LLVMGetSuccessor(branch, 0) == block) == (LLVMGetSuccessor(branch, 1) == block))
        return false;
    LLVMValueRef comparison = LLVMGetCondition(branch);
    if (ir_opcode(comparison) != LLVMICmp || has_unroll_pragma(branch))
        return false;
    unsigned side = is_in(LLVMGetOperand(comparison, 1), block);
    test->tested = LLVMGetOperand(comparison, side);
    test->limit = LLVMGetOperand(comparison, !side);
    test->goes_on = relatives_of(LLVMGetICmpPredicate(comparison))[side == 1 ? 2 : 0];
    test->goes_on = relatives_of(test->goes_on)[LLVMGetSuccessor(branch, 1) == block];
    LLVMTypeRef type = LLVMTypeOf(test->tested);
    if (is_in(test->limit, block) || test->goes_on == LLVMIntEQ || !is_integer(type) ||
        (LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 64))
        return false;

    FOR_PHIS (phi, block) {
        Recurrence recurrence;
        int64_t step = 0;
        if (!is_counter(phi, block, &recurrence) ||
            (phi != test->tested && phi_input(phi, block) != test->tested))
            continue;
        constant_integer(recurrence.step, &step);
        test->counter = phi;
        test->step = recurrence.step;
        test->falls = test->goes_on == LLVMIntUGT || test->goes_on == LLVMIntUGE ||
                      test->goes_on == LLVMIntSGT || test->goes_on == LLVMIntSGE ||
                      (test->goes_on == LLVMIntNE && step < 0);
        /* Lanes whose loops differ in length would take turns at batches and at single rounds. */
        return !follows_from_memory(recurrence.start) && !follows_from_memory(test->limit);
    }
    return false;
}

/* It only guides choices, and so may be one out. */
static unsigned bound_trips(const LoopTest *test)
{
    Recurrence recurrence;
    int64_t start = 0, step, limit;
    find_recurrence(test->counter, &recurrence);
    if (!constant_integer(test->step, &step) || !constant_integer(test->limit, &limit) ||
        step != (int32_t)step || step == 0 || limit != (int32_t)limit)
        return 0;
    if (!constant_integer(recurrence.start, &start) &&
        (step < 0 || !known_not_negative(recurrence.start, module_of(test->counter))))
        return 0;
    int64_t trips = (llabs(limit - (int32_t)start) + llabs(step) - 1) / llabs(step);
    return (unsigned)trips + (test->tested == test->counter);
}

static int32_t stride_of(const LinearForm *address, LLVMBasicBlockRef block)
{
    uint32_t stride = 0;
    for (const LinearTerm *term = address->terms; term < address->terms + address->count; term++) {
        Recurrence recurrence;
        int64_t step;
        if (!is_in(term->value, block))
            continue;
        if (!is_counter(term->value, block, &recurrence) ||
            !constant_integer(recurrence.step, &step) ||
            size_in_memory(module_of(term->value), LLVMTypeOf(term->value)) < sizeof stride)
            return 0;
        stride += (uint32_t)step * term->scale;
    }
    return address->is_whole ? (int32_t)stride : 0;
}

/* Gives the number of instructions, or 0 if one of them must stay as it is. */
static unsigned list_accesses(BatchPlan *plan, uint32_t variant_flags)
{
    unsigned length = 0;
    FOR_INSTRUCTIONS (instruction, plan->block) {
        LLVMOpcode opcode = ir_opcode(instruction);
        LLVMValueRef address = address_of(instruction);
        if (++length > LONGEST_BATCH / FEWEST_ROUNDS)
            return 0;
        if (opcode != LLVMLoad && opcode != LLVMStore) {
            if (!is_pure(instruction) && !is_division(instruction) && opcode != LLVMPHI &&
                opcode != LLVMBr)
                return 0;
            continue;
        }
        if (is_volatile_or_atomic(instruction) ||
            (space_of(address) != IR_GLOBAL && space_of(address) != IR_LOCAL))
            return 0;
        if (space_of(address) == IR_LOCAL)
            continue;
        LLVMModuleRef module = module_of(instruction);
        BatchAccess access = {instruction, linear_form(address, module),
                              .size = (int32_t)size_in_memory(module, accessed_type(instruction))};
        /* In a small buffer, the low 32 bits of an address tell all. */
        if ((variant_flags & VARIANT_SMALL_BUFFERS) &&
            LLVMIsAArgument(underlying_object(address)) != NULL)
            access.stride = stride_of(&access.address, plan->block);
        array_push(&plan->accesses, access);
    }
    return length;
}

static bool is_known_early(const BatchPlan *plan, LLVMValueRef value, int depth)
{
    Recurrence recurrence;
    if (!is_in(value, plan->block) || is_counter(value, plan->block, &recurrence))
        return true;
    FOR_EACH (access, &plan->accesses)
        if (access->instruction == value)
            return access->is_early;
    bool is_early = depth > 0 && is_pure(value);
    for (unsigned index = 0; is_early && index < operand_count(value); index++)
        is_early = is_known_early(plan, LLVMGetOperand(value, index), depth - 1);
    return is_early;
}

/* Whether it is `array[counter]`, but for what the loop does not change. */
static bool has_element_per_round(const BatchPlan *plan, const BatchAccess *access)
{
    const LinearForm *address = &access->address;
    unsigned counters = 0;
    for (const LinearTerm *term = address->terms; term < address->terms + address->count; term++) {
        if (!is_in(term->value, plan->block))
            continue;
        if (term->value != plan->test.counter || term->scale != (uint32_t)access->size)
            return false;
        counters++;
    }
    return address->is_whole && counters == 1 && access->size <= WIDEST_ACCESS;
}

static bool may_pass(const BatchPlan *plan, const BatchAccess *load, const BatchAccess *store,
                     uint32_t variant_flags)
{
    LLVMValueRef from = address_of(load->instruction);
    LLVMValueRef to = address_of(store->instruction);
    if (is_invariant_load(load->instruction))
        return true;
    if (from == to)
        return load < store && load->size == store->size && has_element_per_round(plan, load);
    return (variant_flags & VARIANT_DISTINCT_BUFFERS) &&
           !may_share_object(underlying_object(from), underlying_object(to));
}

/* Gives their bytes of registers in one round. */
static unsigned find_early_loads(BatchPlan *plan, uint32_t variant_flags)
{
    unsigned bytes = 0;
    FOR_EACH (load, &plan->accesses) {
        bool is_early = ir_opcode(load->instruction) == LLVMLoad &&
                        is_known_early(plan, address_of(load->instruction), LONGEST_ADDRESS);
        FOR_EACH (store, &plan->accesses)
            is_early &= ir_opcode(store->instruction) == LLVMLoad ||
                        may_pass(plan, load, store, variant_flags);
        load->is_early = is_early;
        bytes += is_early ? (unsigned)round_up((uint64_t)load->size, sizeof(uint32_t)) : 0;
    }
    return bytes;
}

static bool walks_own_row(const BatchAccess *access)
{
    LLVMValueRef address = address_of(access->instruction);
    if (llabs(access->stride) != access->size || access->size >= WIDEST_ACCESS ||
        (access->size & (access->size - 1)) != 0 ||
        LLVMGetAlignment(access->instruction) < (unsigned)access->size)
        return false;
    LaneDistance along = lane_distance(address, 0, module_of(access->instruction));
    return along == LANES_FAR ||
           (along == LANES_SAME &&
            lane_distance(address, 1, module_of(access->instruction)) == LANES_FAR);
}

bool plan_batch(LLVMBasicBlockRef block, uint32_t variant_flags, BatchPlan *plan)
{
    *plan = (BatchPlan){.block = block};
    plan->length = find_test(block, &plan->test) ? list_accesses(plan, variant_flags) : 0;
    if (plan->length == 0)
        return false;
    plan->most_trips = bound_trips(&plan->test);
    unsigned early_bytes = find_early_loads(plan, variant_flags);
    bool stores = false;
    FOR_EACH (access, &plan->accesses) {
        bool is_store = ir_opcode(access->instruction) == LLVMStore;
        stores |= is_store;
        if ((plan->walk == NULL || is_store) && walks_own_row(access))
            plan->walk = access;
    }
    bool has_few_items = (variant_flags & VARIANT_FEW_ITEMS) != 0;
    plan->rounds = has_few_items ? MOST_ROUNDS : 2 * FEWEST_ROUNDS;
    while (plan->rounds > FEWEST_ROUNDS &&
           (plan->rounds * plan->length > LONGEST_BATCH ||
            plan->rounds * early_bytes > (has_few_items ? FEW_ITEMS_BYTES : USUAL_BYTES)))
        plan->rounds /= 2;
    if (plan->most_trips != 0 && plan->most_trips <= MOST_ROUNDS)
        return false;
    return plan->walk != NULL || (stores && early_bytes > 0);
}
