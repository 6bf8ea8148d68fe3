/* The accesses to a local variable or argument, and their rows and columns if it is taken for a
 * matrix. Any pitch will do for that, whatever the array's declaration says. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_LOCAL_ARRAY_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_LOCAL_ARRAY_H

#include "compiler/bridge/loops.h"
#include "compiler/vectorizer/analysis/polynomial.h"

typedef struct IndexBounds {
    bool is_known;
    int64_t least;
    int64_t greatest;
} IndexBounds;

typedef struct LocalAccess {
    LLVMValueRef instruction;
    Polynomial address;
    IndexBounds terms[MAX_TERMS]; /* of each product of factors; set by bound_local_array */
} LocalAccess;

typedef struct LocalArray {
    LLVMValueRef object;
    unsigned element_bytes;
    uint64_t bytes; /* 0 until it is known */
    ARRAY_OF(LocalAccess) accesses;
} LocalArray;

/* False unless all that the function does with the object is to load and store aligned elements of
 * one size, or vectors of them. The caller frees the accesses in either case. */
bool find_local_array(LLVMValueRef function, LLVMValueRef object, LocalArray *array);

/* False if the array is an argument, and no size is sure to hold all its accesses. */
bool bound_local_array(Evolution *evolution, LocalArray *array);

/* An element's offset is `pitch` elements for each of `row`, and then `rest` bytes. */
typedef struct MatrixPlace {
    Polynomial row;
    Polynomial rest;
    bool is_in_row; /* `rest` is sure to be less than a row, and not negative */
} MatrixPlace;

MatrixPlace matrix_place(const LocalArray *array, const LocalAccess *access, unsigned part,
                         int32_t pitch);

#endif
