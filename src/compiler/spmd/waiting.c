/* Finds loops in which a work-item waits for another: those whose exit depends on an atomic or
 * volatile access in the loop. */
#include "compiler/spmd/build.h"
#include "compiler/spmd/item.h"

typedef struct Polling {
    bool polls;   /* for a value that another work-item must write */
    bool retries; /* a compare-and-swap of a computed value, which some lane wins each time */
} Polling;

static void note_source(LLVMValueRef instruction, Polling *polling)
{
    int64_t number;
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
        polling->polls |=
            is_volatile_or_atomic(instruction) && space_of(address_of(instruction)) != IR_PRIVATE;
        break;
    case LLVMAtomicCmpXchg:
        polling->polls = true;
        polling->retries |= !LLVMIsConstant(LLVMGetOperand(instruction, 1));
        break;
    case LLVMAtomicRMW: {
        LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
        bool counts = (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) &&
                      !(constant_integer(LLVMGetOperand(instruction, 1), &number) && number == 0);
        polling->polls |= !counts;
        break;
    }
    default:
        break;
    }
}

static Polling polling_of(const Graph *graph, int header)
{
    IrValues pending = {0};
    for (int node = header; node < graph->nodes[header].end; node++)
        if (graph->nodes[node].successor_count == 2)
            array_push(&pending,
                       LLVMGetCondition(LLVMGetBasicBlockTerminator(graph->nodes[node].block)));

    Polling polling = {0};
    Map seen = {0};
    while (pending.count > 0) {
        LLVMValueRef value = LLVMIsAInstruction(pending.items[--pending.count]);
        if (value == NULL || map_get(&seen, value) != NULL ||
            !graph_loop_contains(graph, header,
                                 graph_node_of(graph, LLVMGetInstructionParent(value))))
            continue;
        map_set(&seen, value, value);
        note_source(value, &polling);
        for (unsigned index = 0; address_of(value) == NULL && index < operand_count(value); index++)
            array_push(&pending, LLVMGetOperand(value, index));
    }
    map_free(&seen);
    array_free(&pending);
    return polling;
}

bool waits_for_others(LLVMValueRef item)
{
    Graph graph = graph_build(item);
    bool waits = false;
    for (int node = 0; node < graph.count && !waits; node++) {
        if (graph_is_header(&graph, node)) {
            Polling polling = polling_of(&graph, node);
            waits = polling.polls && !polling.retries;
        }
    }
    graph_free(&graph);
    return waits;
}

static void yield_before(LLVMValueRef instruction)
{
    LLVMBuilderRef builder = ir_builder_before(instruction);
    LLVMValueRef launch = LLVMGetParam(current_function(builder), ITEM_LAUNCH);
    build_primitive(builder, PRIMITIVE_YIELD, LLVMVoidTypeInContext(LLVMGetBuilderContext(builder)),
                    &launch, 1);
    LLVMDisposeBuilder(builder);
}

bool yield_while_polling(LLVMValueRef item)
{
    Graph graph = graph_build(item);
    bool any = false;
    for (int node = 0; node < graph.count; node++) {
        if (graph_is_header(&graph, node) && polling_of(&graph, node).polls) {
            yield_before(LLVMGetBasicBlockTerminator(graph.nodes[graph.nodes[node].end - 1].block));
            any = true;
        }
    }
    graph_free(&graph);
    return any;
}

void yield_at_barriers(LLVMValueRef item)
{
    IrValues barriers =
        ir_calls_of(LLVMGetNamedFunction(LLVMGetGlobalParent(item), PRIMITIVE_BARRIER));
    FOR_EACH (barrier, &barriers) {
        yield_before(*barrier);
        LLVMInstructionEraseFromParent(*barrier);
    }
    array_free(&barriers);
}
