/* LLVM's optimization of the item function, for either way in which it may run. */
#include "compiler/bridge/unroll.h"
#include "compiler/ir/element_types.h"
#include "compiler/ir/graph.h"
#include "compiler/ir/query.h"
#include "compiler/ir/simplify.h"
#include "compiler/vectorizer/prepare/prepare.h"

enum { DEEPEST_NEST = 3, LONGEST_PACKED = 4000 };

/* Each copy of a barrier is one more region, with loops and saved values of its own. */
static bool mark_loops_over_arrays(LLVMValueRef function)
{
    LLVMValueRef barrier = LLVMGetNamedFunction(LLVMGetGlobalParent(function), PRIMITIVE_BARRIER);
    return mark_loops_to_unroll(
        function, (UnrollLimits){.array_bytes = 256, .loop_size = 1200, .costly = barrier});
}

static void optimize_loops(LLVMValueRef item, LLVMTargetMachineRef machine)
{
    share_constant_arrays(item);
    ask_for_whole_unrolling(item);
    ir_run_function_passes(item, IR_LOOPS, machine);
    /* The copies of an inner loop may have lengths that the loop itself lacked. */
    size_t before = 0;
    for (int round = 0; round < DEEPEST_NEST; round++) {
        size_t marked = ask_for_whole_unrolling(item);
        if (marked == 0 || marked == before)
            break;
        before = marked;
        ir_run_function_passes(
            item, IR_COMBINE ",simplifycfg," IR_UNROLL("") ",simplifycfg,sroa,early-cse<memssa>",
            machine);
    }
    if (stack_bytes(item) > 0 && mark_loops_over_arrays(item))
        ir_run_function_passes(item, IR_UNROLL("") ",simplifycfg," IR_COMBINE ",sroa", machine);
}

static void join_accesses(LLVMValueRef item, LLVMTargetMachineRef machine)
{
    ir_run_function_passes(item, IR_COMBINE ",simplifycfg", machine);
    tell_element_types_apart(item);
    ir_simplify(item, "load-store-vectorizer,infer-alignment,adce", machine);
    /* LLVM joins accesses across gaps by masking them. Without a machine, this takes them apart. */
    ir_run_function_passes(item, "scalarize-masked-mem-intrin", NULL);
}

bool optimize_for_vectors(Planner *planner)
{
    LLVMValueRef item = planner->item;
    LLVMTargetMachineRef machine = planner->request->machine;
    ir_run_function_passes(item, "scalarizer," IR_COMBINE ",simplifycfg<hoist-common-insts>",
                           machine);
    expand_copies(item);
    optimize_loops(item, machine);
    join_accesses(item, machine);
    return true;
}

bool optimize_for_scalars(Planner *planner)
{
    LLVMTargetMachineRef machine = planner->request->machine;
    ir_run_function_passes(planner->item, IR_COMBINE ",simplifycfg", machine);
    optimize_loops(planner->item, machine);
    ir_simplify(planner->item, IR_COMBINE ",simplifycfg,adce", machine);
    return true;
}

/* Joined, short neighbouring vectors would no longer move as words. */
static bool has_short_vectors(LLVMValueRef item)
{
    FOR_BLOCKS (block, item)
        FOR_INSTRUCTIONS (load, block)
            if (ir_opcode(load) == LLVMLoad && is_vector(LLVMTypeOf(load)) &&
                size_in_memory(module_of(load), LLVMTypeOf(load)) < 16)
                return true;
    return false;
}

void optimize_whole_vectors(const PlanRequest *request, LLVMValueRef item)
{
    if (widen_straight_components(request, item))
        ir_run_function_passes(item, IR_TIDY, request->machine);
    ir_run_function_passes(item, IR_COMBINE ",simplifycfg", request->machine);
    expand_copies(item);
    optimize_loops(item, request->machine);
    if (has_short_vectors(item))
        ir_simplify(item, IR_COMBINE ",simplifycfg,adce", request->machine);
    else
        join_accesses(item, request->machine);
}

/* A kernel that is written for few work-items has its parallel work inside each. */
bool pack_statements(Planner *planner)
{
    IrValues instructions = instructions_of(planner->item);
    bool pays = planner->has_few_items && instructions.count <= LONGEST_PACKED;
    array_free(&instructions);
    if (pays)
        ir_run_function_passes(planner->item, "slp-vectorizer", planner->request->machine);
    return pays;
}
