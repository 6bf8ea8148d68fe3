/* Loops in which each work-item walks along memory of its own, such as a row of a matrix. Side by
 * side, such work-items would need a gather or a scatter for each step. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_WALK_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_WALK_H

#include "compiler/vectorizer/analysis/loops.h"
#include "compiler/vectorizer/analysis/shape.h"

typedef struct WalkAccess {
    LLVMValueRef instruction;
    int32_t offset; /* in elements, from the walk's address */
} WalkAccess;

/* Loads and stores a constant distance apart, that every iteration makes. */
typedef struct Walk {
    Polynomial address; /* of the first */
    int32_t step;       /* in elements */
    LLVMTypeRef element;
    unsigned element_bytes;
    ARRAY_OF(WalkAccess) accesses; /* in order */

    /* What else in the loop may write what they touch, or read what they write. A rival is a walk
     * with the same step, which stays at one distance; there is a bit for each. */
    uint32_t rivals;
    bool is_disturbed; /* by anything else */
} Walk;

typedef ARRAY_OF(Walk) Walks;

/* Those whose lanes lie far apart, if `node` is the header of a loop that lanes leave together. */
Walks find_walks(const Shapes *shapes, int node);
void walks_free(Walks *walks);

typedef struct Grouping {
    unsigned steps;  /* the most that are worth taking at once; 1 if more would join nothing */
    bool is_guarded; /* only in the loop's interior, and if rivals are far enough apart */
} Grouping;

Grouping choose_grouping(const Shapes *shapes, int header);

/* True if group_walks would make the instruction, which is in `node`, part of a longer access. */
bool is_groupable_walk(const Shapes *shapes, int node, LLVMValueRef instruction);

/* True of a gather or scatter in a loop that takes long steps, whose lanes lie evenly at a distance
 * that only the launch gives. That is probably short, as the increment of a BLAS is. */
bool strides_together(const Shapes *shapes, LLVMValueRef access);

/* group_walks marks the stores of single steps, before and after its groups. Their code should be
 * small rather than fast. */
#define LEFTOVER_STEP "cleat.leftover"
bool is_leftover_step(LLVMValueRef access);

/* True if `node` is a whole loop whose iterations LLVM can make the lanes of a vector. */
bool is_streaming_loop(const Shapes *shapes, int node);

#endif
