/* Finds a region's bounds tests, and the tests that leave only its first work-items active. */
#include "compiler/vectorizer/widen/guards.h"

#include "compiler/bridge/analysis.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"

enum { NO_SIDE = -1 };

static void signal_before(LLVMValueRef instruction)
{
    LLVMBuilderRef builder = ir_builder_before(instruction);
    LLVMBuildStore(builder, ir_integer(integer_type(builder, 8), 1),
                   LLVMGetParam(current_function(builder), ITEM_SIGNAL));
    LLVMDisposeBuilder(builder);
}

/* Storing the group's uniform state does not count: any one work-item can do that for all. */
static bool has_effects(const Graph *graph, int node, bool state_counts)
{
    if (graph->nodes[node].block == NULL)
        return false;
    FOR_INSTRUCTIONS (instruction, graph->nodes[node].block) {
        LLVMValueRef root = address_of(instruction);
        while (root != NULL && ir_opcode(root) == LLVMGetElementPtr)
            root = LLVMGetOperand(root, 0);
        if (has_side_effects(instruction) &&
            (state_counts || root != LLVMGetParam(graph->function, ITEM_AFTER)))
            return true;
    }
    return false;
}

static bool depends_on_position_only(const Shapes *shapes, LLVMValueRef condition, int depth)
{
    if (shape_of(shapes, condition).kind != SHAPE_VARYING)
        return true;
    LLVMOpcode opcode = ir_opcode(condition);
    if (depth == 0 || (opcode != LLVMICmp && opcode != LLVMAnd && opcode != LLVMOr &&
                       opcode != LLVMXor && opcode != LLVMSelect))
        return false;
    for (unsigned index = 0; index < operand_count(condition); index++)
        if (!depends_on_position_only(shapes, LLVMGetOperand(condition, index), depth - 1))
            return false;
    return true;
}

static unsigned predecessor_count(LLVMBasicBlockRef block)
{
    unsigned count = 0;
    FOR_USES (use, LLVMBasicBlockAsValue(block))
        count++;
    return count;
}

/* The side of a branch that leads into the work, where the other goes round it. */
static int working_side(const Graph *graph, int node)
{
    const int *successors = graph->nodes[node].successors;
    bool own[2];
    for (int side = 0; side < 2; side++)
        own[side] = predecessor_count(graph->nodes[successors[side]].block) == 1;
    return own[0] == own[1] ? NO_SIDE : own[1];
}

static void assume_side(const Graph *graph, int node, int side)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph->nodes[node].block);
    LLVMBuilderRef builder = ir_builder_before(branch);
    LLVMValueRef passes = LLVMGetCondition(branch);
    if (side == 1)
        passes = LLVMBuildNot(builder, passes, "");
    LLVMValueRef all = build_primitive(builder, PRIMITIVE_ALL, LLVMTypeOf(passes), &passes, 1);
    LLVMSetCondition(branch, side == 1 ? LLVMBuildNot(builder, all, "") : all);

    /* The rest of the old edge becomes unreachable, and goes with its phi inputs later. */
    LLVMBasicBlockRef decline = split_edge(branch, (unsigned)!side);
    split_block_at(LLVMGetBasicBlockTerminator(decline));
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(decline));
    LLVMPositionBuilderAtEnd(builder, decline);
    signal_before(LLVMBuildRetVoid(builder));
    LLVMDisposeBuilder(builder);
}

bool assume_bounds_tests(const Shapes *shapes)
{
    const Graph *graph = &shapes->graph;
    bool changed = false;
    for (int node = 0; graph->nodes[node].block != NULL && graph->nodes[node].loop == NO_NODE &&
                       !has_effects(graph, node, true);) {
        int side = 0;
        if (graph->nodes[node].successor_count == 2) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(graph->nodes[node].block);
            side = working_side(graph, node);
            if (side == NO_SIDE || !shapes->schedule.nodes[node].divergent_branch ||
                !depends_on_position_only(shapes, LLVMGetCondition(branch), 4))
                break;
            assume_side(graph, node, side);
            changed = true;
        }
        node = graph->nodes[node].successors[side];
    }
    return changed;
}

static bool is_local_id(const Shapes *shapes, LLVMValueRef value, unsigned axis)
{
    if (ir_opcode(value) == LLVMZExt || ir_opcode(value) == LLVMSExt)
        value = LLVMGetOperand(value, 0);
    return value == LLVMGetParam(shapes->graph.function, ITEM_LOCAL_ID + axis);
}

static bool is_less(LLVMIntPredicate predicate)
{
    return predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntSLT ||
           predicate == LLVMIntSLE;
}

typedef struct IdTest {
    int failing_side; /* taken by every work-item from some local id on; NO_SIDE if not so */
    bool first_only;  /* only local id 0 passes */
} IdTest;

static IdTest id_test(const Shapes *shapes, int node, unsigned axis)
{
    const Node *source = &shapes->graph.nodes[node];
    if (source->successor_count != 2)
        return (IdTest){NO_SIDE, false};
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(source->block));
    if (ir_opcode(test) != LLVMICmp)
        return (IdTest){NO_SIDE, false};
    unsigned id_is_right = is_local_id(shapes, LLVMGetOperand(test, 1), axis);
    LLVMValueRef bound = LLVMGetOperand(test, !id_is_right);
    Shape shape = shape_of(shapes, bound);
    if (!is_local_id(shapes, LLVMGetOperand(test, id_is_right), axis) ||
        shape.kind != SHAPE_UNIFORM || shape.per_packet)
        return (IdTest){NO_SIDE, false};

    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
        return LLVMIsNull(bound) ? (IdTest){predicate == LLVMIntEQ, true}
                                 : (IdTest){NO_SIDE, false};
    return (IdTest){is_less(predicate) != id_is_right, false};
}

/* Work-items past the first, which are all that a signal skips, never take such an edge. */
static bool is_for_first_only(const Shapes *shapes, int node, int side, unsigned axis)
{
    IdTest test = id_test(shapes, node, axis);
    return test.first_only && side != test.failing_side;
}

/* For each node, whether a work-item past the first does nothing of its own from there on. */
static bool *find_idle_ends(const Shapes *shapes, unsigned axis)
{
    const Graph *graph = &shapes->graph;
    bool *idle = allocate((size_t)graph->count, sizeof *idle);
    for (int node = graph->count - 1; node >= 0; node--) {
        const Node *source = &graph->nodes[node];
        idle[node] = source->loop == NO_NODE && !has_effects(graph, node, false);
        for (int side = 0; side < source->successor_count; side++)
            idle[node] &=
                idle[source->successors[side]] || is_for_first_only(shapes, node, side, axis);
    }
    return idle;
}

/* Then little is saved, and a region that may stop cannot interleave its packets. */
static bool most_pass(const Graph *graph, int node, unsigned extent)
{
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(graph->nodes[node].block));
    int64_t bound;
    return extent != 0 && constant_integer(LLVMGetOperand(test, 1), &bound) && 2 * bound > extent;
}

bool signal_when_exhausted(const Shapes *shapes, unsigned axis, unsigned extent)
{
    const Graph *graph = &shapes->graph;
    bool *idle = find_idle_ends(shapes, axis);
    bool *busy_before = allocate((size_t)graph->count, sizeof *busy_before);
    bool changed = false;
    for (int node = 0; node < graph->count; node++) {
        const Node *source = &graph->nodes[node];
        bool busy = busy_before[node] || source->loop != NO_NODE || has_effects(graph, node, false);
        IdTest test = id_test(shapes, node, axis);
        bool signals = !busy && test.failing_side != NO_SIDE && !most_pass(graph, node, extent) &&
                       shapes->schedule.nodes[node].mask_owner == 0 &&
                       idle[source->successors[test.failing_side]];
        /* Work-items after a signal are skipped, so one signal on a path is enough. */
        for (int side = 0; side < source->successor_count; side++)
            busy_before[source->successors[side]] |= busy || signals;
        if (signals) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(source->block);
            signal_before(
                LLVMGetBasicBlockTerminator(split_edge(branch, (unsigned)test.failing_side)));
            changed = true;
        }
    }
    free(busy_before);
    free(idle);
    return changed;
}

static bool is_global_id(const Shapes *shapes, LLVMValueRef value, unsigned axis)
{
    LLVMValueRef id = LLVMGetParam(shapes->graph.function, ITEM_GLOBAL_ID + axis);
    bool extends = ir_opcode(value) == LLVMZExt || ir_opcode(value) == LLVMSExt;
    return (extends ? LLVMGetOperand(value, 0) : value) == id;
}

static bool is_same_along_row(const Shapes *shapes, LLVMValueRef value)
{
    Shape shape = shape_of(shapes, value);
    return shape.kind == SHAPE_UNIFORM && !shape.per_packet;
}

/* True if a condition that is `outcome` for one work-item is so for the rest of its row too. */
static bool keeps_outcome(const Shapes *shapes, LLVMValueRef test, bool outcome, unsigned axis,
                          int depth)
{
    LLVMOpcode opcode = ir_opcode(test);
    if (is_same_along_row(shapes, test))
        return true;
    if (opcode == LLVMICmp) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
        unsigned id_is_right = is_global_id(shapes, LLVMGetOperand(test, 1), axis);
        return predicate != LLVMIntEQ && predicate != LLVMIntNE &&
               is_global_id(shapes, LLVMGetOperand(test, id_is_right), axis) &&
               is_same_along_row(shapes, LLVMGetOperand(test, !id_is_right)) &&
               (is_less(predicate) != id_is_right) != outcome;
    }
    /* A select may stand for `first && second`, or for `first || second`. */
    unsigned second = opcode == LLVMSelect && LLVMIsAConstantInt(LLVMGetOperand(test, 1)) ? 2 : 1;
    bool joins = opcode == LLVMAnd || opcode == LLVMOr ||
                 (opcode == LLVMSelect && LLVMIsAConstantInt(LLVMGetOperand(test, 3 - second)) &&
                  LLVMIsNull(LLVMGetOperand(test, 3 - second)) == (second == 1));
    return joins && depth > 0 &&
           keeps_outcome(shapes, LLVMGetOperand(test, 0), outcome, axis, depth - 1) &&
           keeps_outcome(shapes, LLVMGetOperand(test, second), outcome, axis, depth - 1);
}

bool signal_past_bounds(const Shapes *shapes, unsigned axis)
{
    const Graph *graph = &shapes->graph;
    bool *idle = find_idle_ends(shapes, axis);
    bool changed = false;
    for (int node = 0; graph->nodes[node].block != NULL && graph->nodes[node].loop == NO_NODE &&
                       !has_effects(graph, node, true);) {
        const Node *source = &graph->nodes[node];
        int failing = 1;
        if (source->successor_count == 2) {
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(source->block);
            failing = idle[source->successors[1]];
            if (!idle[source->successors[failing]] ||
                !keeps_outcome(shapes, LLVMGetCondition(branch), failing == 0, axis, 4))
                break;
            signal_before(LLVMGetBasicBlockTerminator(split_edge(branch, (unsigned)failing)));
            changed = true;
        }
        node = source->successors[!failing];
    }
    free(idle);
    return changed;
}
