/* Unrolls the interior of a loop, behind a test. */
#ifndef CLEAT_COMPILER_VECTORIZER_PREPARE_GUARDED_STEPS_H
#define CLEAT_COMPILER_VECTORIZER_PREPARE_GUARDED_STEPS_H

#include "compiler/vectorizer/analysis/interior.h"

/* For a simple loop that has an interior. Of `graph`, only what concerns this loop goes stale. */
void add_guarded_steps(const Graph *graph, int header, unsigned steps);

/* The branch that lets packets into a loop that this made, and may keep them out; else NULL. */
LLVMValueRef guard_of_steps(const Graph *graph, int header);

#endif
