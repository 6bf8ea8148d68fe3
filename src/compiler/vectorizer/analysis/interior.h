/* The interior of a loop: the iterations, away from its ends, in which it goes on and its tests of
 * the counter all have their usual outcomes.
 *
 *     for (x = 0; x < n; x++)                                   x > 0, x + 2 <= n - 1 and x + 1 < n
 *         out[x] = (x > 0 ? out[x - 1] : 0) + in[min(x + 2, n - 1)];
 */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_INTERIOR_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_INTERIOR_H

#include "compiler/vectorizer/analysis/loops.h"

/* In the interior `moving` compares so with `fixed`, and `instruction` therefore gives `outcome`.
 */
typedef struct InteriorTest {
    LLVMValueRef moving; /* a counter, through sums with fixed values and casts */
    LLVMIntPredicate predicate;
    LLVMValueRef fixed;
    LLVMValueRef counter;
    int64_t counter_step;
    int64_t step; /* of `moving` */
    LLVMValueRef instruction;
    LLVMValueRef outcome;
} InteriorTest;

typedef struct Interior {
    ARRAY_OF(InteriorTest) tests; /* the first keeps the loop going; none if it has no such test */
    NodeSet reached;              /* the nodes that an iteration there may pass */
    NodeSet path;                 /* and those that it must */
} Interior;

/* Of a simple loop. */
Interior find_interior(const Graph *graph, int header);
void interior_free(Interior *interior);

/* Looks through the clamps of the address that do nothing in the interior. */
Polynomial address_in_interior(const Interior *interior, LLVMValueRef pointer);

/* An i1 that is true if the next `steps` iterations are in the interior. `phis` maps the header's
 * to their values in the first of those. */
LLVMValueRef build_interior_test(LLVMBuilderRef builder, const Interior *interior, const Map *phis,
                                 unsigned steps);

#endif
