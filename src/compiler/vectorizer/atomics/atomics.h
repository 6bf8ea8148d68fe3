/* The passes that spare an item function locked instructions. Each returns false if it changed
 * nothing. */
#ifndef CLEAT_COMPILER_VECTORIZER_ATOMICS_ATOMICS_H
#define CLEAT_COMPILER_VECTORIZER_ATOMICS_ATOMICS_H

#include "compiler/vectorizer/plan/planner.h"

/* exchanges.c: makes one atomic addition of a compare-and-swap loop that adds reals. */
PlannerPass fold_exchange_loops;

/* updates.c: marks the sums that nobody reads during the launch. */
PlannerPass defer_updates;

/* appends.c: has records appended to an array go through the thread's own memory. */
PlannerPass stage_appends;

/* probes.c: loads first, and leaves out the operation if it would change nothing. */
PlannerPass probe_atomics;

#endif
