/* Tells a kernel's author what the vectorizer did. */
#ifndef CLEAT_COMPILER_VECTORIZER_COST_REPORT_H
#define CLEAT_COMPILER_VECTORIZER_COST_REPORT_H

#include "compiler/vectorizer/analysis/shape.h"
#include "compiler/vectorizer/plan/planner.h"

/* Adds a line for each gather, scatter or other operation that takes lanes one at a time, with the
 * reason. `kernel` supplies the arguments' names. */
void report_slow_operations(const Shapes *shapes, const PlanRequest *request, Text *lines);

/* `why_scalar` is NULL if the kernel was vectorized. */
void report_plan(const Plan *plan, LLVMValueRef kernel, const char *why_scalar, const Text *lines,
                 Text *report);

#endif
