/* Looks for anything by which work-items, or the host, could tell when an atomic took effect. */
#include "compiler/vectorizer/atomics/relaxed.h"

#include "compiler/passes/cooperation/waiting.h"
#include "compiler/vectorizer/prepare/prepare.h"

enum { DEEPEST = 6 };

static bool is_beyond_group(LLVMValueRef instruction)
{
    return address_of(instruction) != NULL && synchronizes(instruction) &&
           space_of(object_of(address_of(instruction))) != IR_LOCAL;
}

/* A barrier lets the rest of a group run, so a loop around one may wait and not be marked so. */
static bool polls_between_barriers(LLVMValueRef item)
{
    Graph graph = graph_build(item);
    bool polls = false;
    bool meets = false;
    for (int node = 0; node < graph.count && !(polls && meets); node++) {
        if (graph.nodes[node].depth == 0 ||
            (graph.nodes[node].depth == 1 && graph_is_header(&graph, node)))
            polls = meets = false;
        if (graph.nodes[node].block == NULL || graph.nodes[node].depth == 0)
            continue;
        FOR_INSTRUCTIONS (instruction, graph.nodes[node].block) {
            meets |= is_call_to(instruction, PRIMITIVE_BARRIER);
            polls |= is_beyond_group(instruction) && LLVMGetFirstUse(instruction) != NULL;
        }
    }
    graph_free(&graph);
    return polls && meets;
}

static bool orders_memory(LLVMValueRef instruction)
{
    if (ir_opcode(instruction) == LLVMFence || is_call_to(instruction, PRIMITIVE_SERVICE))
        return true;
    if (!is_beyond_group(instruction))
        return false;
    LLVMAtomicOrdering order = ir_opcode(instruction) == LLVMAtomicCmpXchg
                                   ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                   : LLVMGetOrdering(instruction);
    return order > LLVMAtomicOrderingMonotonic;
}

bool atomics_only_gather_results(const Planner *planner)
{
    if (planner->plan.keeps_calls || planner->cooperation.waits || planner->meets_as_fibers ||
        (planner->request->variant.flags & VARIANT_CHECKED))
        return false;
    bool has_any = false;
    FOR_BLOCKS (block, planner->item) {
        FOR_INSTRUCTIONS (instruction, block) {
            if (orders_memory(instruction))
                return false;
            has_any |= is_beyond_group(instruction) && LLVMIsAtomic(instruction);
        }
    }
    return has_any && !polls_between_barriers(planner->item);
}

IrValues users_of_buffer(const Planner *planner, LLVMValueRef parameter)
{
    IrValues users = {0};
    if (!(planner->request->variant.flags & VARIANT_DISTINCT_BUFFERS) ||
        LLVMIsAArgument(parameter) == NULL || !is_pointer(LLVMTypeOf(parameter)) ||
        space_of(parameter) != IR_GLOBAL || makes_pointers(planner->item))
        return users;
    IrValues pointers = {0};
    array_push(&pointers, parameter);
    for (size_t next = 0; next < pointers.count; next++) {
        FOR_USES (use, pointers.items[next]) {
            LLVMValueRef user = LLVMGetUser(use);
            bool leads_on =
                ir_opcode(user) == LLVMGetElementPtr || ir_opcode(user) == LLVMAddrSpaceCast;
            IrValues *list = leads_on ? &pointers : &users;
            array_push(list, user);
        }
    }
    array_free(&pointers);
    return users;
}

static bool follows_from_arguments(LLVMValueRef item, LLVMValueRef value, int depth)
{
    if (LLVMIsAArgument(value) != NULL) {
        for (unsigned index = 0; index < ITEM_ARGUMENTS; index++)
            if (LLVMGetParam(item, index) == value)
                return index == ITEM_GLOBALS;
        return true;
    }
    if (LLVMIsAInstruction(value) == NULL)
        return true;
    bool follows = depth < DEEPEST && is_pure(value) && ir_opcode(value) != LLVMCall;
    for (unsigned index = 0; follows && index < operand_count(value); index++)
        follows = follows_from_arguments(item, LLVMGetOperand(value, index), depth + 1);
    return follows;
}

bool is_same_throughout(LLVMValueRef item, LLVMValueRef value)
{
    return follows_from_arguments(item, value, 0);
}
