/* The choices that the cost model makes. Each pass returns false if it changed nothing. */
#ifndef CLEAT_COMPILER_VECTORIZER_COST_CHOICES_H
#define CLEAT_COMPILER_VECTORIZER_COST_CHOICES_H

#include "compiler/vectorizer/plan/planner.h"

/* ---- decide.c: either may set Planner.why_scalar ---- */

/* Turns down the kernels that are not worth trying, and keeps a copy of the others. */
PlannerPass screen_kernel;

/* Notes what the item function costs as scalar code, before it is rewritten for vectors. */
PlannerPass estimate_scalar_cost;

/* Goes back to the copy unless vectors cost less. */
PlannerPass weigh_vectors;

/* ---- axis.c ---- */

/* Sets the layout's axes, and Plan.transposes. */
PlannerPass choose_axis;

/* ---- region_axes.c ---- */

/* Sets Region.axis. */
PlannerPass turn_regions;

/* ---- packing.c ---- */

/* Halves the width if 64-bit values, which take two registers each, would not fit in them. */
PlannerPass narrow_width;

/* Sets how many packets the region interleaves along which axis, if `function` gains from that. */
void choose_interleave(Planner *planner, Region *region, LLVMValueRef function);

#endif
