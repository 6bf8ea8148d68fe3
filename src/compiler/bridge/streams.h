/* Finds the arrays that a kernel walks from one work-group to the next. */
#ifndef CLEAT_COMPILER_BRIDGE_STREAMS_H
#define CLEAT_COMPILER_BRIDGE_STREAMS_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Moves to the front, and counts, the loads that each stand for an array or for a far part of one.
 * The others are likely to read the cache lines of those, in this group or in a neighbour. */
size_t keep_distinct_loads(LLVMValueRef *loads, size_t count);

#ifdef __cplusplus
}
#endif

#endif
