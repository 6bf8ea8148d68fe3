/* An ordinary store first reads its cache line. Where a launch works on far more memory than the
 * cache holds, a whole vector for a buffer that the kernel never reads goes straight to memory.
 *
 *     store %v, %p    ->    if (%p is aligned) store %v, %p, !nontemporal  else  store %v, %p
 *
 * Such stores are in no order with others, so the entry point ends with a fence, and a kernel that
 * synchronizes gets none. */
#include <string.h>

#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/order/order.h"

enum { CACHE_LINE = 64, MOST_ARGUMENTS = 64 };

typedef struct WholeStore {
    LLVMValueRef instruction;
    LLVMValueRef value;
    LLVMValueRef pointer;
    LLVMValueRef mask; /* or NULL */
} WholeStore;

/* False if the instruction is no store to memory in a row. */
static bool describe_store(LLVMValueRef instruction, WholeStore *store)
{
    bool is_masked = is_intrinsic(instruction, "masked.store");
    if (!is_masked && ir_opcode(instruction) != LLVMStore)
        return false;
    *store = (WholeStore){
        instruction, LLVMGetOperand(instruction, 0), LLVMGetOperand(instruction, 1),
        is_masked ? LLVMGetOperand(instruction, operand_count(instruction) - 1) : NULL};
    return true;
}

/* The bit of the argument that a pointer comes from; 0 if that is not known. */
static uint64_t bit_of_buffer(LLVMValueRef function, LLVMValueRef pointer)
{
    LLVMValueRef object = underlying_object(pointer);
    for (unsigned index = 0;
         index < MOST_ARGUMENTS && ITEM_ARGUMENTS + index < LLVMCountParams(function); index++)
        if (LLVMGetParam(function, ITEM_ARGUMENTS + index) == object)
            return UINT64_C(1) << index;
    return 0;
}

/* A loop must not store to one place again and again, nor leave lines half written. */
static bool suits_streaming(const Planner *planner, const Graph *graph, int node,
                            LLVMValueRef access)
{
    int header = graph->nodes[node].loop;
    return ir_opcode(access) == LLVMStore &&
           (header == NO_NODE || (is_made_in_loop(graph, header, address_of(access)) &&
                                  planner->request->unit->register_bits >= 8 * CACHE_LINE));
}

bool choose_streamed_buffers(Planner *planner)
{
    const uint32_t wanted = VARIANT_STREAMING | VARIANT_DISTINCT_BUFFERS;
    if ((planner->request->variant.flags & (wanted | VARIANT_CHECKED)) != wanted ||
        !only_loads_and_stores(planner->item))
        return false;
    uint64_t suitable = 0;
    uint64_t unsuitable = 0;
    Graph graph = graph_build(planner->item);
    for (int node = 0; node < graph.count; node++) {
        if (graph.nodes[node].block == NULL)
            continue;
        FOR_INSTRUCTIONS (access, graph.nodes[node].block)
            if (address_of(access) != NULL && space_of(address_of(access)) == IR_GLOBAL)
                *(suits_streaming(planner, &graph, node, access) ? &suitable : &unsuitable) |=
                    bit_of_buffer(planner->item, address_of(access));
    }
    graph_free(&graph);
    /* On some servers a few cores stream more slowly than they store. */
    suitable &= ~unsuitable;
    if (suitable != 0 && choose(&planner->plan.strategy, CHOICE_STREAMING, true, 0.5))
        planner->plan.streamed_arguments = suitable;
    return false;
}

static void stream_if_aligned(const WholeStore *store, unsigned bytes)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(store->instruction);
    LLVMBasicBlockRef ordinary = split_block_at(store->instruction);
    LLVMBasicBlockRef after = split_block_at(LLVMGetNextInstruction(store->instruction));
    LLVMBuilderRef builder = ir_builder_before(store->instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMValueRef low_bits =
        LLVMBuildAnd(builder, ir_coerce(builder, store->pointer, integer_type(builder, 32)),
                     build_i32(builder, bytes - 1), "");
    LLVMValueRef can_stream = LLVMBuildIsNull(builder, low_bits, "");
    if (store->mask != NULL)
        can_stream = build_both(builder, build_all(builder, store->mask), can_stream);
    LLVMBasicBlockRef streaming = build_block(builder, "streaming");
    LLVMBuildCondBr(builder, can_stream, streaming, ordinary);

    LLVMPositionBuilderAtEnd(builder, streaming);
    LLVMValueRef streamed = LLVMBuildStore(builder, store->value, store->pointer);
    LLVMSetAlignment(streamed, bytes);
    LLVMSetVolatile(streamed, true); /* or LLVM would join it with the other */
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef one = build_i32(builder, 1);
    LLVMSetMetadata(streamed,
                    LLVMGetMDKindIDInContext(context, "nontemporal", strlen("nontemporal")),
                    LLVMMDNodeInContext(context, &one, 1));
    LLVMBuildBr(builder, after);
    LLVMDisposeBuilder(builder);
}

static void stream_in_function(const Plan *plan, LLVMValueRef function)
{
    /* In long rows the next packet soon fills the rest of a line. */
    bool has_long_rows = plan->layout.arrangement == ARRANGE_FLAT && !plan->transposes;
    IrValues instructions = instructions_of(function);
    FOR_EACH (instruction, &instructions) {
        WholeStore store;
        if (!describe_store(*instruction, &store) || !is_vector(LLVMTypeOf(store.value)) ||
            (plan->streamed_arguments & bit_of_buffer(function, store.pointer)) == 0)
            continue;
        uint64_t bytes = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(*instruction)),
                                              LLVMTypeOf(store.value)) /
                         8;
        if (bytes % CACHE_LINE == 0)
            stream_if_aligned(&store, CACHE_LINE);
        else if (bytes == CACHE_LINE / 2 && has_long_rows &&
                 bytes == plan->layout.width * sizeof(uint32_t))
            stream_if_aligned(&store, CACHE_LINE / 2);
    }
    array_free(&instructions);
}

bool stream_stores(Planner *planner)
{
    const Plan *plan = &planner->plan;
    if (plan->streamed_arguments == 0)
        return false;
    FOR_EACH (region, &plan->regions) {
        if (region->full != NULL)
            stream_in_function(plan, region->full);
        if (region->partial != NULL && region->full == NULL)
            stream_in_function(plan, region->partial);
    }
    return true;
}
