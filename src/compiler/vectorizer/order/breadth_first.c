/* A loop that goes down a column, or strides by the global size, uses a cache line or two of each
 * row, and the next packet finds the neighbouring ones long gone. With a barrier every few
 * iterations, all of a tile's packets cross a few rows together, and memory streams.
 *
 *     for (i = 0; i < m; i++)             for (i = 0; i < m; i++) {
 *         sum += a[i * n + id];     ->        sum += a[i * n + id];
 *                                             if (i % 8 == 7) barrier;
 *                                         }
 *
 * Only outermost loops get one. Work-items that leave such a loop early then wait at a later
 * barrier, which runs after it, and never at the same one with other values. */
#include "compiler/bridge/loops.h"
#include "compiler/bridge/rewrite.h"
#include "compiler/ir/build.h"
#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/analysis/packing.h"
#include "compiler/vectorizer/order/order.h"

enum {
    ROWS_AT_ONCE = 8,
    FEWEST_ITERATIONS = 8 * ROWS_AT_ONCE,
    MOST_LOOPS = 4, /* each is a region, with a copy of all that follows */
};

typedef struct ColumnLoop {
    LLVMBasicBlockRef preheader;
    LLVMBasicBlockRef header;
    LLVMBasicBlockRef latch;
} ColumnLoop;

typedef struct ColumnLoops {
    ARRAY_OF(ColumnLoop) loops;
    /* Prefetches and interleaved packets serve loads of whole vectors about as well. They do not
     * serve a column that all work-items read, or one that they write. */
    bool surely_pays;
} ColumnLoops;

static void consider_loop(const Shapes *shapes, int header, ColumnLoops *found)
{
    const Graph *graph = &shapes->graph;
    bool has_column = false;
    bool is_unserved = false;
    for (int node = header; node < graph->nodes[header].end; node++) {
        FOR_INSTRUCTIONS (access, graph->nodes[node].block) {
            bool stores = ir_opcode(access) == LLVMStore;
            if ((!stores && ir_opcode(access) != LLVMLoad) ||
                access_kind(shapes, access) >= ACCESS_SCATTERED ||
                !takes_long_steps(graph, header, address_of(access)))
                continue;
            bool is_shared = access_kind(shapes, access) == ACCESS_UNIFORM;
            has_column |= !is_shared;
            is_unserved |= is_shared || stores;
        }
    }
    if (!has_column)
        return;
    Evolution *evolution = evolution_create(graph->function);
    unsigned length = loop_length(evolution, graph->nodes[header].block);
    evolution_free(evolution);
    if (length != 0 && length < FEWEST_ITERATIONS)
        return;
    array_push(&found->loops, (ColumnLoop){graph->nodes[graph->nodes[header].dominator].block,
                                           graph->nodes[header].block,
                                           graph->nodes[graph_latch_of(graph, header)].block});
    found->surely_pays |= is_unserved && !shapes->schedule.nodes[header].divergent_loop;
}

static void add_barrier(const ColumnLoop *loop)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->latch);
    LLVMBasicBlockRef test = split_edge(branch, LLVMGetSuccessor(branch, 1) == loop->header);
    LLVMBasicBlockRef wait = split_block_at(LLVMGetBasicBlockTerminator(test));
    LLVMBasicBlockRef latch = split_block_at(LLVMGetBasicBlockTerminator(wait));
    build_collective_before(LLVMGetBasicBlockTerminator(wait), PRIMITIVE_BARRIER);

    LLVMBuilderRef builder = ir_builder_before(LLVMGetFirstInstruction(loop->header));
    LLVMValueRef count = LLVMBuildPhi(builder, integer_type(builder, 32), "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(test));
    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef inputs[] = {build_i32(builder, 0),
                             LLVMBuildAdd(builder, count, build_i32(builder, 1), "")};
    LLVMBasicBlockRef sources[] = {loop->preheader, latch};
    LLVMAddIncoming(count, inputs, sources, COUNT_OF(inputs));
    LLVMValueRef row = LLVMBuildAnd(builder, inputs[1], build_i32(builder, ROWS_AT_ONCE - 1), "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, row, ""), wait, latch);
    LLVMDisposeBuilder(builder);
}

/* In more dimensions the rows of a tile share the columns, or the loop is a short filter. A long
 * function has work to do while it waits for memory. */
static bool may_pay(const Planner *planner)
{
    const Layout *layout = &planner->plan.layout;
    IrValues instructions = instructions_of(planner->item);
    size_t length = instructions.count;
    array_free(&instructions);
    return layout->arrangement == ARRANGE_FLAT && planner->memory.bytes == 0 &&
           length <= planner->request->unit->thresholds.short_function &&
           !uses_id(planner->item, layout->axes[1]) && !uses_id(planner->item, layout->axes[2]) &&
           !(layout->variant.flags & VARIANT_CHECKED) && only_loads_and_stores(planner->item);
}

bool run_loops_breadth_first(Planner *planner)
{
    if (!may_pay(planner))
        return false;
    Shapes *shapes = analyze_packing(planner, planner->item, 1, PACKETS_ALONG_LANES);
    ColumnLoops found = {0};
    for (int node = 0; node < shapes->graph.count; node++)
        if (shapes->graph.nodes[node].depth == 1 && is_simple_loop(&shapes->graph, node))
            consider_loop(shapes, node, &found);
    shapes_free(shapes);
    bool changes = found.loops.count > 0 && found.loops.count <= MOST_LOOPS &&
                   choose(&planner->plan.strategy, CHOICE_LOOP_ORDER, found.surely_pays, 0.7);
    for (size_t index = 0; index < found.loops.count && changes; index++)
        add_barrier(&found.loops.items[index]);
    planner->plan.layout.barriers |= changes;
    array_free(&found.loops);
    return changes;
}
