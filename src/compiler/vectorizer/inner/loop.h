/* A loop whose iterations depend on each other only through counters and sums. */
#ifndef CLEAT_COMPILER_VECTORIZER_INNER_LOOP_H
#define CLEAT_COMPILER_VECTORIZER_INNER_LOOP_H

#include "compiler/ir/graph.h"
#include "compiler/ir/query.h"

enum { MOST_ADDENDS = 32 };

typedef struct LoopCounter {
    LLVMValueRef phi;
    LLVMValueRef next;
    int64_t step;
} LoopCounter;

/* An operand of an instruction that adds to a sum: one of an addition, or two of an fma. */
typedef struct LoopAddend {
    LLVMValueRef update;
    unsigned operand;
} LoopAddend;

typedef struct InnerLoop {
    const Graph *graph;
    int header;
    int latch;
    LLVMBasicBlockRef exit;
    ARRAY_OF(LoopCounter) counters;
    IrValues sums;                /* the header's other phis */
    Map sums_by_value;            /* from each state of a sum to its phi */
    ARRAY_OF(LoopAddend) addends; /* in the order in which they are added */

    /* It goes on while `counter + offset`, which grows, compares with `bound` like this. */
    LoopCounter counter;
    int64_t offset;
    LLVMIntPredicate predicate;
    LLVMValueRef bound;
} InnerLoop;

/* ---- loop.c ---- */

/* False unless it is one. `loop` must be freed in either case. */
bool find_inner_loop(const Graph *graph, int header, InnerLoop *loop);
void inner_loop_free(InnerLoop *loop);

/* What the phi, which is one of the header's, is in the next iteration. */
LLVMValueRef next_value_of(const InnerLoop *loop, LLVMValueRef phi);

/* ---- independence.c ---- */

/* True if no iteration touches memory that another writes. */
bool iterations_are_independent(const InnerLoop *loop, bool small_buffers);

/* ---- outline.c ---- */

/* An item function that does iteration number ITEM_GLOBAL_ID, counted from the counters' values.
 * Its arguments are `inputs`, which start with the counters' phis, and then room for the addends:
 * it adds nothing, but stores each at [addend][iteration] in cells of ADDEND_BYTES. */
enum { ADDEND_BYTES = 8 };
LLVMValueRef outline_iteration(const InnerLoop *loop, unsigned width, IrValues *inputs);

/* The address of one such cell. `iteration` is an i32. */
LLVMValueRef addend_cell(LLVMBuilderRef builder, LLVMValueRef room, const InnerLoop *loop,
                         size_t addend, unsigned width, LLVMValueRef iteration);

#endif
