/* Tells LLVM's unroller which loops pay, beyond those that it would pick. */
#ifndef CLEAT_COMPILER_BRIDGE_UNROLL_H
#define CLEAT_COMPILER_BRIDGE_UNROLL_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct UnrollLimits {
    unsigned array_bytes;  /* of a private array that is worth having in registers */
    unsigned loop_size;    /* in instructions, once it is unrolled whole */
    unsigned few_trips;    /* a loop with no more is unrolled for what then folds */
    unsigned short_copies; /* of the body of a short loop of unknown length; 0 for no change */
    LLVMValueRef costly;   /* a function whose calls count as many instructions, or NULL */
} UnrollLimits;

/* For a function whose loops are rotated. A loop's own pragma stands. False if none was marked. */
bool mark_loops_to_unroll(LLVMValueRef function, UnrollLimits limits);

#ifdef __cplusplus
}
#endif

#endif
