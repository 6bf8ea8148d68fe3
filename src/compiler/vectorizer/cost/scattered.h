/* The costs of accesses whose lanes are not side by side, and of atomic operations. */
#ifndef CLEAT_COMPILER_VECTORIZER_COST_SCATTERED_H
#define CLEAT_COMPILER_VECTORIZER_COST_SCATTERED_H

#include "compiler/vectorizer/cost/cost.h"

/* For a packet of a load or store, without the transposition of its parts. */
double scattered_cost(const Shapes *shapes, LLVMValueRef access, const VectorUnit *unit);

/* What a packet of an ACCESS_TESTED costs beyond whole vectors. */
double test_cost(const Shapes *shapes, LLVMValueRef access, const VectorUnit *unit);

/* Of an atomicrmw or cmpxchg. The vector cost is that of the whole packet. */
Cost atomic_cost(const Shapes *shapes, LLVMValueRef atomic, const VectorUnit *unit);

#endif
