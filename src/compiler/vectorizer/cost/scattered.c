/* Follows the choices of widen/scatter.c and widen/atomic.c. */
#include "compiler/vectorizer/cost/scattered.h"

#include "compiler/vectorizer/analysis/table.h"
#include "compiler/vectorizer/plan/deferred.h"

static double gather_cost(const Shapes *shapes, LLVMValueRef access, const VectorUnit *unit)
{
    double each = ir_opcode(access) == LLVMStore ? unit->costs.scatter : unit->costs.gather;
    if (ir_opcode(access) == LLVMStore && space_of(address_of(access)) == IR_GLOBAL)
        each += unit->costs.line_claim;
    return each * shapes->packing.width;
}

double scattered_cost(const Shapes *shapes, LLVMValueRef access, const VectorUnit *unit)
{
    if (is_call_to(object_of(address_of(access)), PRIMITIVE_STAGING))
        return unit->memory.expands ? unit->costs.combining / 2
                                    : unit->costs.scatter * shapes->packing.width;
    MemoryAccess described = access_of(shapes, access);
    Table table = table_of(shapes, unit, &described);
    if (table.kind == TABLE_NONE)
        return gather_cost(shapes, access, unit);
    return table.cost + (table.kind == TABLE_WINDOW ? gather_cost(shapes, access, unit) / 8 : 0);
}

double test_cost(const Shapes *shapes, LLVMValueRef access, const VectorUnit *unit)
{
    return 2 + gather_cost(shapes, access, unit) / 8;
}

Cost atomic_cost(const Shapes *shapes, LLVMValueRef atomic, const VectorUnit *unit)
{
    bool locked = space_of(address_of(atomic)) != IR_LOCAL;
    double scalar = locked ? unit->costs.call : unit->costs.local_atomic;
    if (deferral_of(atomic).kind != DEFER_NOTHING)
        scalar = 3 * unit->costs.local_atomic;
    if (atomic_combines(shapes, atomic))
        return (Cost){scalar, scalar + unit->costs.combining};
    /* Only the lanes that are on take a turn, so a packet skips as much as its work-items would. */
    int node = graph_node_of(&shapes->graph, LLVMGetInstructionParent(atomic));
    bool is_masked =
        shapes->graph.nodes[node].depth > 0 && shapes->schedule.nodes[node].mask_owner != 0;
    double lanes = shapes->packing.width * (is_masked ? unit->costs.masked_share : 1);
    /* A lock waits for the packet's gathers, and those of the next round wait for it. */
    double stall =
        locked && deferral_of(atomic).kind == DEFER_NOTHING ? unit->memory.lock_stall : 0;
    return (Cost){scalar, (scalar + unit->costs.each_lane) * lanes + stall};
}
