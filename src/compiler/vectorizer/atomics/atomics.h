/* The passes that spare an item function locked instructions. Each returns false if it changed
 * nothing. */
#ifndef CLEAT_COMPILER_VECTORIZER_ATOMICS_ATOMICS_H
#define CLEAT_COMPILER_VECTORIZER_ATOMICS_ATOMICS_H

#include "compiler/vectorizer/plan/planner.h"

/* exchanges.c: makes one atomic addition of a compare-and-swap loop that adds reals. */
PlannerPass fold_exchange_loops;

/* updates.c: marks the sums that nobody reads during the launch. */
PlannerPass defer_updates;

/* The same for minima, maxima and bit operations, where work-items run one at a time and a probe's
 * branch would be mispredicted. It probes the rest. */
PlannerPass queue_or_probe_atomics;

/* appends.c: has records appended to an array go through the thread's own memory. */
PlannerPass stage_appends;

/* probes.c: loads first, and leaves out the operation if it would change nothing. */
PlannerPass probe_atomics;

#endif
