/* OpenCL 1.x has no atomic addition of reals, so programs build one. Lanes that share an address
 * would fail each other's exchanges, round after round.
 *
 *     do old = *p; while (cmpxchg(p, old, old + v) != old);    ->    old = atomicrmw fadd p, v
 *
 * The loop is left in place with an exchange that succeeds, and later passes remove it. */
#include "compiler/ir/build.h"
#include "compiler/passes/cooperation/waiting.h"
#include "compiler/vectorizer/atomics/atomics.h"

typedef struct ExchangeLoop {
    LLVMValueRef exchange;
    LLVMValueRef source; /* of what it expects: a load, or the loop's only phi */
    LLVMValueRef sum;
    LLVMValueRef amount;
} ExchangeLoop;

static LLVMValueRef without_bitcasts(LLVMValueRef value)
{
    while (ir_opcode(value) == LLVMBitCast)
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_in(LLVMValueRef value, LLVMBasicBlockRef block)
{
    return LLVMIsAInstruction(value) != NULL && LLVMGetInstructionParent(value) == block;
}

static bool find_sum(ExchangeLoop *loop)
{
    loop->source = without_bitcasts(LLVMGetOperand(loop->exchange, 1));
    loop->sum = without_bitcasts(LLVMGetOperand(loop->exchange, 2));
    LLVMOpcode opcode = ir_opcode(loop->sum);
    if ((opcode != LLVMFAdd && opcode != LLVMFSub) || is_vector(LLVMTypeOf(loop->sum)))
        return false;
    unsigned old =
        opcode == LLVMFAdd && without_bitcasts(LLVMGetOperand(loop->sum, 1)) == loop->source;
    loop->amount = LLVMGetOperand(loop->sum, !old);
    return without_bitcasts(LLVMGetOperand(loop->sum, old)) == loop->source &&
           without_bitcasts(loop->amount) != loop->source &&
           (ir_opcode(loop->source) == LLVMLoad || ir_opcode(loop->source) == LLVMPHI);
}

/* A round that fails must leave no trace, and nothing before the sum may need the old value. The
 * address must be at hand there. */
static bool only_adds(const ExchangeLoop *loop, LLVMBasicBlockRef block)
{
    bool is_early = true;
    FOR_INSTRUCTIONS (instruction, block) {
        is_early &= instruction != loop->sum;
        LLVMOpcode opcode = ir_opcode(instruction);
        if (instruction == loop->source || instruction == loop->exchange)
            continue;
        if (opcode == LLVMPHI || has_side_effects(instruction))
            return false;
        for (unsigned index = 0;
             is_early && opcode != LLVMBitCast && index < operand_count(instruction); index++)
            if (without_bitcasts(LLVMGetOperand(instruction, index)) == loop->source)
                return false;
        if (!is_early && (instruction == address_of(loop->exchange) || opcode == LLVMLoad))
            return false;
    }
    return is_in(loop->source, block) && is_in(loop->sum, block);
}

static void replace_with_casts(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef old)
{
    FOR_USES (use, value)
        if (ir_opcode(LLVMGetUser(use)) == LLVMBitCast)
            replace_with_casts(builder, LLVMGetUser(use), old);
    ir_replace(value, LLVMBuildBitCast(builder, old, LLVMTypeOf(value), ""));
}

/* The first guess of a loop that goes on with what its exchange found. */
static void drop_first_guess(LLVMValueRef guess, LLVMValueRef address)
{
    while (ir_opcode(guess) == LLVMBitCast && LLVMGetFirstUse(guess) == NULL) {
        LLVMValueRef source = LLVMGetOperand(guess, 0);
        LLVMInstructionEraseFromParent(guess);
        guess = source;
    }
    if (ir_opcode(guess) == LLVMLoad && LLVMGetFirstUse(guess) == NULL &&
        LLVMGetOrdering(guess) <= LLVMAtomicOrderingMonotonic &&
        object_of(address_of(guess)) == object_of(address))
        LLVMInstructionEraseFromParent(guess);
}

static void fold(const ExchangeLoop *loop)
{
    LLVMBuilderRef builder = ir_builder_before(loop->sum);
    LLVMValueRef old = LLVMBuildAtomicRMW(
        builder, ir_opcode(loop->sum) == LLVMFAdd ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpFSub,
        address_of(loop->exchange), loop->amount, LLVMGetCmpXchgSuccessOrdering(loop->exchange),
        false);
    LLVMValueRef guess = NULL;
    if (ir_opcode(loop->source) == LLVMPHI)
        guess = LLVMGetIncomingValue(loop->source, LLVMGetIncomingBlock(loop->source, 0) ==
                                                       LLVMGetInstructionParent(loop->source));
    replace_with_casts(builder, loop->source, old);
    if (guess != NULL)
        drop_first_guess(guess, address_of(old));
    LLVMPositionBuilderBefore(builder, loop->exchange);
    LLVMValueRef result = build_set_part(builder, LLVMGetPoison(LLVMTypeOf(loop->exchange)), 0,
                                         LLVMGetOperand(loop->exchange, 1));
    ir_replace(loop->exchange,
               build_set_part(builder, result, 1, LLVMConstAllOnes(integer_type(builder, 1))));
    LLVMDisposeBuilder(builder);
}

bool fold_exchange_loops(Planner *planner)
{
    if (planner->cooperation.waits || (planner->request->variant.flags & VARIANT_CHECKED) ||
        !any_synchronizes(planner->item))
        return false;
    Graph graph = graph_build(planner->item);
    bool changed = false;
    for (int node = 0; node < graph.count; node++) {
        if (!graph_is_header(&graph, node) || graph_latch_of(&graph, node) != node)
            continue;
        ExchangeLoop loop = {.exchange = exchange_that_ends(&graph, node)};
        if (loop.exchange != NULL && find_sum(&loop) && only_adds(&loop, graph.nodes[node].block)) {
            fold(&loop);
            changed = true;
        }
    }
    graph_free(&graph);
    return changed;
}
