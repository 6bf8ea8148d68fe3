/* A phi where lanes join has no pattern, but a select on their positions has. Away from the border
 * the packet then skips the branches, and loads whole vectors.
 *
 *     if (p < 0 || p >= n) q = reflect(p);
 *     r = phi(p, q)            ->    r = p < 0 || p >= n ? phi(p, q) : p
 */
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/gathers/gathers.h"

enum { MOST_TESTS = 4, MOST_HOISTED = 4, USUAL = 1000 };

/* A path from a join's dominator on which an index stays as it was. */
typedef struct Bypass {
    LLVMValueRef phi;
    LLVMValueRef index;
    LLVMBasicBlockRef blocks[MOST_TESTS + 1]; /* from the join back to its dominator */
    unsigned count;
} Bypass;

/* NULL unless there is just one. */
static LLVMBasicBlockRef predecessor_of(LLVMBasicBlockRef block)
{
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return edge == NULL || LLVMGetNextUse(edge) != NULL
               ? NULL
               : LLVMGetInstructionParent(LLVMGetUser(edge));
}

static bool can_be_hoisted(LLVMBasicBlockRef block)
{
    unsigned count = 0;
    FOR_INSTRUCTIONS (instruction, block)
        if (LLVMIsATerminatorInst(instruction) == NULL &&
            (!is_pure(instruction) || ++count > MOST_HOISTED))
            return false;
    return true;
}

static bool follows_position(const Shapes *shapes, LLVMValueRef test, int depth)
{
    if (shape_of(shapes, test).kind != SHAPE_VARYING)
        return true;
    bool follows = depth < MOST_TESTS && is_pure(test) &&
                   LLVMTypeOf(test) == LLVMInt1TypeInContext(LLVMGetValueContext(test));
    for (unsigned index = 0; follows && index < operand_count(test); index++)
        follows = follows_position(shapes, LLVMGetOperand(test, index), depth + 1);
    return follows;
}

static bool find_path(const Shapes *shapes, Bypass *bypass, LLVMBasicBlockRef from)
{
    const Graph *graph = &shapes->graph;
    LLVMBasicBlockRef join = LLVMGetInstructionParent(bypass->phi);
    const Node *node = &graph->nodes[graph_node_of(graph, join)];
    bypass->blocks[0] = join;
    for (bypass->count = 1; from != NULL && bypass->count <= MOST_TESTS;
         from = predecessor_of(from)) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        if (graph->nodes[graph_node_of(graph, from)].loop != node->loop ||
            (LLVMIsConditional(branch) &&
             (LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1) ||
              !follows_position(shapes, LLVMGetCondition(branch), 0))))
            return false;
        bypass->blocks[bypass->count++] = from;
        if (from == graph->nodes[node->dominator].block)
            return true;
        if (!can_be_hoisted(from))
            return false;
    }
    return false;
}

/* The input that rises with the lane: a reflection falls, and a bound stays. */
static bool find_bypass(const Shapes *shapes, Bypass *best)
{
    for (unsigned input = 0; input < LLVMCountIncoming(best->phi); input++) {
        Bypass bypass = {best->phi, .index = LLVMGetIncomingValue(best->phi, input)};
        Shape shape = shape_of(shapes, bypass.index);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(best->phi, input);
        /* One that is made on the way is a correction, as in wrapping. */
        if (shape.kind == SHAPE_VARYING || shape.stride == 0 || !find_path(shapes, &bypass, from) ||
            (LLVMIsAInstruction(bypass.index) != NULL && bypass.count > 2 &&
             LLVMGetInstructionParent(bypass.index) == from))
            continue;
        if (best->index == NULL || shape.stride > shape_of(shapes, best->index).stride)
            *best = bypass;
    }
    return best->index != NULL;
}

static void hoist_tests(const Bypass *bypass)
{
    LLVMBuilderRef builder =
        ir_builder_before(LLVMGetBasicBlockTerminator(bypass->blocks[bypass->count - 1]));
    for (unsigned step = bypass->count - 1; --step > 0;) {
        FOR_INSTRUCTIONS (instruction, bypass->blocks[step]) {
            if (LLVMIsATerminatorInst(instruction) == NULL) {
                LLVMInstructionRemoveFromParent(instruction);
                LLVMInsertIntoBuilder(builder, instruction);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

/* So that the cost model does not take a loop at the border for the kernel's main one. */
static void expect_side(LLVMValueRef branch, bool if_true)
{
    LLVMContextRef context = LLVMGetValueContext(branch);
    LLVMTypeRef type = LLVMInt32TypeInContext(context);
    LLVMValueRef weights[] = {
        LLVMMDStringInContext(context, "branch_weights", sizeof "branch_weights" - 1),
        ir_integer(type, if_true ? USUAL : 1), ir_integer(type, if_true ? 1 : USUAL)};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "prof", sizeof "prof" - 1),
                    LLVMMDNodeInContext(context, weights, COUNT_OF(weights)));
}

static void select_after_join(const Bypass *bypass)
{
    LLVMValueRef first = bypass->phi;
    while (ir_opcode(first) == LLVMPHI)
        first = LLVMGetNextInstruction(first);
    LLVMBuilderRef builder = ir_builder_before(first);
    LLVMValueRef joined =
        LLVMBuildFreeze(builder, LLVMGetPoison(LLVMTypeOf(bypass->phi)), ""); /* for now */
    LLVMValueRef value = NULL;
    for (unsigned input = 0; input < LLVMCountIncoming(bypass->phi); input++)
        if (LLVMGetIncomingBlock(bypass->phi, input) == bypass->blocks[1])
            value = LLVMGetIncomingValue(bypass->phi, input);
    for (unsigned step = 1; step < bypass->count; step++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(bypass->blocks[step]);
        if (!LLVMIsConditional(branch))
            continue;
        bool if_true = LLVMGetSuccessor(branch, 0) == bypass->blocks[step - 1];
        expect_side(branch, if_true);
        value = LLVMBuildSelect(builder, LLVMGetCondition(branch), if_true ? value : joined,
                                if_true ? joined : value, "");
    }
    LLVMDisposeBuilder(builder);
    LLVMReplaceAllUsesWith(bypass->phi, value);
    ir_replace(joined, bypass->phi);
}

static bool leads_to_address(LLVMValueRef value, int depth)
{
    FOR_USES (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (ir_opcode(user) == LLVMGetElementPtr ||
            (depth < MOST_TESTS && is_pure(user) && leads_to_address(user, depth + 1)))
            return true;
    }
    return false;
}

bool bypass_borders(Planner *planner)
{
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    ARRAY_OF(Bypass) found = {0};
    for (int node = 0; node < shapes->graph.count; node++) {
        LLVMBasicBlockRef block = shapes->graph.nodes[node].block;
        if (block == NULL || !shapes->schedule.nodes[node].join ||
            graph_is_header(&shapes->graph, node))
            continue;
        FOR_PHIS (phi, block) {
            Bypass bypass = {.phi = phi};
            if (is_integer(LLVMTypeOf(phi)) && leads_to_address(phi, 0) &&
                find_bypass(shapes, &bypass))
                array_push(&found, bypass);
        }
    }
    shapes_free(shapes);
    FOR_EACH (bypass, &found)
        hoist_tests(bypass);
    FOR_EACH (bypass, &found)
        select_after_join(bypass);
    bool changed = found.count > 0;
    array_free(&found);
    return changed;
}
