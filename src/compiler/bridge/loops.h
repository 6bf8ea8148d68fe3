/* LLVM's knowledge of loops, and the copying and unrolling of one. */
#ifndef CLEAT_COMPILER_BRIDGE_LOOPS_H
#define CLEAT_COMPILER_BRIDGE_LOOPS_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a function's values change from one iteration to the next. Only unroll_loop may change its
 * blocks. */
typedef struct Evolution Evolution;

Evolution *evolution_create(LLVMValueRef function);
void evolution_free(Evolution *evolution);

/* How many times the loop runs; 0 unless that is a small constant. */
unsigned loop_length(Evolution *evolution, LLVMBasicBlockRef header);

/* The least and the greatest signed value that an integer has in a block. False unless both are
 * nearer to 0 than `limit`. */
bool integer_bounds(Evolution *evolution, LLVMValueRef integer, LLVMBasicBlockRef block,
                    int64_t limit, int64_t bounds[2]);

/* Makes `count` iterations one, in a loop that only its latch leaves. Returns the header of a copy
 * that runs those left over; NULL if there is none, or the loop's length cannot be worked out. */
LLVMBasicBlockRef unroll_loop(Evolution *evolution, LLVMBasicBlockRef header, unsigned count);

/* An i1, built before the loop that holds `branch`. If it is true, the branch takes `successor` in
 * every iteration. NULL unless the condition never changes, or is an unsigned bound on a counter or
 * a clamp. */
LLVMValueRef build_loop_guarantee(Evolution *evolution, LLVMValueRef branch, unsigned successor);

/* Copies a loop in LCSSA form, whose first block here is its preheader, and returns the copy of
 * that. The copy leaves by the same exits, and will not be unrolled. */
LLVMBasicBlockRef copy_loop(const LLVMBasicBlockRef *blocks, size_t count);

#ifdef __cplusplus
}
#endif

#endif
