/* Queues a thread's atomic minima, maxima and bit operations. A full queue is first sifted, without
 * a branch, for those that would change memory: its loads then overlap, and few locks are left. */
#include "compiler/targets/cpu/atomics/pending.h"

enum { QUEUE_LENGTH = 128, MOST_SPECULATED = 8 };

typedef struct UpdateQueue {
    LLVMAtomicRMWBinOp operation;
    LLVMValueRef addresses;
    LLVMValueRef operands;
    LLVMValueRef count; /* a variable */
} UpdateQueue;

static void put(LLVMBuilderRef builder, const UpdateQueue *queue, LLVMValueRef address,
                LLVMValueRef operand, LLVMValueRef step)
{
    LLVMValueRef count = load_variable(builder, queue->count);
    store_element(builder, queue->addresses, count, address);
    store_element(builder, queue->operands, count, operand);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, count, step, ""), queue->count);
}

/* Calls `visit` to build what is done with each entry, after the queue has been made empty. */
static void take_each(LLVMBuilderRef builder, const UpdateQueue *queue,
                      void (*visit)(LLVMBuilderRef, const UpdateQueue *, LLVMValueRef,
                                    LLVMValueRef))
{
    LLVMValueRef count = load_variable(builder, queue->count);
    LLVMBuildStore(builder, build_i32(builder, 0), queue->count);
    Fork fork = fork_begin(builder, LLVMBuildIsNotNull(builder, count, ""), false);
    CountedLoop loop = loop_begin(builder, build_i32(builder, 0));
    LLVMValueRef address = load_element(builder, queue->addresses, loop.index);
    visit(builder, queue, address, load_element(builder, queue->operands, loop.index));
    loop_end(&loop, 1, count);
    fork_end(&fork);
}

static void keep_if_needed(LLVMBuilderRef builder, const UpdateQueue *queue, LLVMValueRef address,
                           LLVMValueRef operand)
{
    LLVMValueRef old = LLVMBuildLoad2(builder, LLVMTypeOf(operand), address, "");
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMValueRef changes = build_would_change(builder, queue->operation, operand, old);
    put(builder, queue, address, operand,
        LLVMBuildZExt(builder, changes, integer_type(builder, 32), ""));
}

static void carry_out(LLVMBuilderRef builder, const UpdateQueue *queue, LLVMValueRef address,
                      LLVMValueRef operand)
{
    LLVMBuildAtomicRMW(builder, queue->operation, address, operand, LLVMAtomicOrderingMonotonic,
                       false);
}

static void drain(LLVMBuilderRef builder, const UpdateQueue *queue)
{
    take_each(builder, queue, keep_if_needed);
    take_each(builder, queue, carry_out);
}

/* Moves an operation that is all that an `if` does before that branch, which is then left without a
 * purpose. Returns the condition under which the operation counts. */
static LLVMValueRef take_out_of_branch(LLVMValueRef atomic)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(atomic);
    LLVMValueRef always = LLVMConstAllOnes(LLVMInt1TypeInContext(LLVMGetValueContext(atomic)));
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    if (edge == NULL || LLVMGetNextUse(edge) != NULL || LLVMGetNumSuccessors(end) != 1)
        return always;
    LLVMValueRef branch = LLVMGetUser(edge);
    if (ir_opcode(branch) != LLVMBr || !LLVMIsConditional(branch))
        return always;
    bool if_true = LLVMGetSuccessor(branch, 0) == block;
    LLVMBasicBlockRef after = LLVMGetSuccessor(branch, if_true);
    unsigned length = 0;
    bool is_plain = LLVMGetSuccessor(end, 0) == after;
    FOR_INSTRUCTIONS (instruction, block)
        is_plain &= instruction == atomic || instruction == end ||
                    (is_pure(instruction) && ++length <= MOST_SPECULATED);
    FOR_PHIS (phi, after)
        is_plain =
            is_plain && phi_input(phi, block) == phi_input(phi, LLVMGetInstructionParent(branch));
    if (!is_plain)
        return always;

    LLVMBuilderRef builder = ir_builder_before(branch);
    LLVMValueRef condition = LLVMGetCondition(branch);
    condition = if_true ? condition : LLVMBuildNot(builder, condition, "");
    FOR_INSTRUCTIONS (instruction, block) {
        if (instruction != end) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder, instruction);
        }
    }
    LLVMDisposeBuilder(builder);
    LLVMSetCondition(branch, always);
    return condition;
}

void queue_updates(const IrValues *atomics, const IrValues *returns)
{
    LLVMValueRef first = atomics->items[0];
    LLVMBuilderRef builder = ir_builder_before(first);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(LLVMGetValueContext(first), 0);
    UpdateQueue queue = {LLVMGetAtomicRMWBinOp(first), stack_array(builder, pointer, QUEUE_LENGTH),
                         stack_array(builder, LLVMTypeOf(first), QUEUE_LENGTH),
                         build_variable(builder, integer_type(builder, 32), build_i32(builder, 0))};
    LLVMDisposeBuilder(builder);
    for (size_t index = atomics->count; index-- > 0;) {
        LLVMValueRef atomic = atomics->items[index];
        /* The optimizer makes other operations of some with constants, which can stay. */
        if (LLVMGetAtomicRMWBinOp(atomic) != queue.operation || !can_be_probed(queue.operation))
            continue;
        LLVMValueRef counts = take_out_of_branch(atomic);
        Detour detour = detour_begin(atomic);
        builder = detour.builder;
        put(builder, &queue, ir_coerce(builder, address_of(atomic), pointer),
            LLVMGetOperand(atomic, 1),
            LLVMBuildZExt(builder, counts, integer_type(builder, 32), ""));
        Fork fork =
            fork_begin(builder,
                       LLVMBuildICmp(builder, LLVMIntULT, load_variable(builder, queue.count),
                                     build_i32(builder, QUEUE_LENGTH), ""),
                       true);
        fork_else(&fork);
        drain(builder, &queue);
        fork_end(&fork);
        detour_end(detour);
        ir_replace(atomic, LLVMGetPoison(LLVMTypeOf(atomic)));
    }
    for (size_t index = 0; index < returns->count && can_be_probed(queue.operation); index++) {
        Detour detour = detour_begin(returns->items[index]);
        drain(detour.builder, &queue);
        detour_end(detour);
    }
}
