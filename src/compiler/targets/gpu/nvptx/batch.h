/* A loop of one block, several of whose rounds can run as one batch. batch_plan.c finds what such a
 * loop does, and batch.c rewrites it. */
#ifndef CLEAT_COMPILER_TARGETS_GPU_NVPTX_BATCH_H
#define CLEAT_COMPILER_TARGETS_GPU_NVPTX_BATCH_H

#include "compiler/targets/gpu/nvptx/address.h"

enum { MOST_ROUNDS = 32, WIDEST_ACCESS = 16 };

/* The loop goes on while `tested`, to which each round adds `step`, has not reached `limit`. */
typedef struct LoopTest {
    LLVMValueRef counter; /* the phi */
    LLVMValueRef tested;  /* that, or its next value */
    LLVMValueRef step;
    LLVMValueRef limit;
    LLVMIntPredicate goes_on;
    bool falls;
} LoopTest;

/* A load or a store of global memory. */
typedef struct BatchAccess {
    LLVMValueRef instruction;
    LinearForm address;
    int32_t size;
    int32_t stride; /* in bytes from round to round; 0 unless that is a constant */
    bool is_early;  /* all rounds' loads can come before any round's stores */
} BatchAccess;

typedef struct BatchPlan {
    LLVMBasicBlockRef block;
    LoopTest test;
    ARRAY_OF(BatchAccess) accesses;
    const BatchAccess *walk; /* through the work-item's own row, which batches align; or NULL */
    unsigned length;         /* of a round, in instructions */
    unsigned rounds;
    unsigned most_trips; /* 0 unless known */
} BatchPlan;

/* False if a batch would gain nothing; but `most_trips` may still be known. `variant_flags` are
 * VariantFlag bits. The caller frees the accesses either way. */
bool plan_batch(LLVMBasicBlockRef block, uint32_t variant_flags, BatchPlan *plan);

#endif
