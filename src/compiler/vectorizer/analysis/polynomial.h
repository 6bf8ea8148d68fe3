/* An address as a pointer plus a polynomial in other values, modulo 2^32. Within a small object
 * that is exact, so two addresses can be compared however they were spelled.
 *
 *     &x[row * width + column - 1]    ->    x + 4 * row * width + 4 * column - 4
 */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_POLYNOMIAL_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_POLYNOMIAL_H

#include "compiler/ir/query.h"

enum { MAX_DEGREE = 4, MAX_TERMS = 12 };

/* A factor is an integer that stands for its low 32 bits, or for its signed value if it has fewer.
 */
typedef struct Monomial {
    int32_t coefficient;
    unsigned degree; /* at least 1 */
    LLVMValueRef factors[MAX_DEGREE];
} Monomial;

typedef struct Polynomial {
    LLVMValueRef root;
    int32_t constant;
    unsigned count;
    Monomial terms[MAX_TERMS];
} Polynomial;

/* The root is the first pointer that is no offset from another, unless the terms are too many. That
 * of an integer is NULL. */
Polynomial polynomial_of(LLVMValueRef value);

/* Puts an integer in the place of a factor that stands alone. False if that cannot be done. */
bool substitute_factor(Polynomial *polynomial, LLVMValueRef factor, LLVMValueRef replacement);

/* True if the two have the same root and terms. */
bool differ_by_constant(const Polynomial *first, const Polynomial *second);

/* The offset from the root, as an i32. */
LLVMValueRef build_polynomial(LLVMBuilderRef builder, const Polynomial *polynomial);

#endif
