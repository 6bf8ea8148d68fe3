/* Kernels that are written for CPUs have few work-items, and long loops in each. Here the
 * iterations of such a loop become the lanes, and the widener does the rest. */
#ifndef CLEAT_COMPILER_VECTORIZER_INNER_INNER_H
#define CLEAT_COMPILER_VECTORIZER_INNER_INNER_H

#include "compiler/vectorizer/plan/planner.h"

PlannerPass widen_inner_loops;

#endif
