/* The pass that lays local arrays out for packets. */
#ifndef CLEAT_COMPILER_VECTORIZER_PREPARE_LOCAL_LAYOUT_H
#define CLEAT_COMPILER_VECTORIZER_PREPARE_LOCAL_LAYOUT_H

#include "compiler/vectorizer/plan/planner.h"

PlannerPass transpose_local_arrays;

#endif
