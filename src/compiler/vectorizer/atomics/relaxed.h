/* When the moment at which an atomic operation takes effect cannot matter. */
#ifndef CLEAT_COMPILER_VECTORIZER_ATOMICS_RELAXED_H
#define CLEAT_COMPILER_VECTORIZER_ATOMICS_RELAXED_H

#include "compiler/vectorizer/plan/planner.h"

/* True if the item has atomic operations beyond local memory, and they only gather results: none
 * orders other accesses or is polled. */
bool atomics_only_gather_results(const Planner *planner);

/* Every user of an address in the object of this parameter, other than to make another address.
 * Empty unless the object is a buffer that nothing else leads to. The caller frees the array. */
IrValues users_of_buffer(const Planner *planner, LLVMValueRef parameter);

/* True if each work-item of a launch gets the same value. */
bool is_same_throughout(LLVMValueRef item, LLVMValueRef value);

#endif
