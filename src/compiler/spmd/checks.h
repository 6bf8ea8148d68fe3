/* What the vectorizer does for the checks that compiler/check has added to a kernel. */
#ifndef CLEAT_COMPILER_SPMD_CHECKS_H
#define CLEAT_COMPILER_SPMD_CHECKS_H

#include "compiler/spmd/shape.h"

/* Each work-item calls this after a barrier, only so that a divergent one can be reported. */
#define CHECK_COUNTS_BARRIER "check.count"

/* Drops that call wherever a group's work-items are sure to come together. In `shapes`, whatever
 * differs between packets must be per_row. They are stale afterwards. */
void drop_counts_of_uniform_barriers(const Shapes *shapes);

#endif
