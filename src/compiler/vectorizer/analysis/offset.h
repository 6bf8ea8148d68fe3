/* An address as a sum: what the lanes share, and what tells them apart. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_OFFSET_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_OFFSET_H

#include "compiler/bridge/analysis.h"
#include "compiler/vectorizer/analysis/shape.h"

typedef struct SplitAddress {
    LLVMValueRef root; /* a uniform pointer */
    LLVMTypeRef type;  /* in which the terms add up, and wrap */
    GepTerms shared;   /* uniform values, and the constant */
    GepTerms apart;
    unsigned step; /* a power of two that divides each sum of `apart` */
} SplitAddress;

/* False if the lanes have no root in common, or there are too many terms. */
bool split_address(const Shapes *shapes, LLVMValueRef pointer, SplitAddress *split);

/* Signed, with both ends. */
typedef struct ValueRange {
    int64_t least;
    int64_t most;
} ValueRange;

/* What the terms can add up to. False if that is not known to fit 32 bits. */
bool range_of_terms(const Shapes *shapes, const GepTerms *terms, ValueRange *sum);

/* A guess at how far the terms' sum moves from lane to lane, if they follow from the work-item's
 * position, as in `x / 3` or `(int)(x * zoom)`. Infinite if they do not, or if they count rows. */
double slope_of_terms(const Shapes *shapes, const GepTerms *terms);

/* True if it does not follow from the position at all. */
bool depends_on_data(const Shapes *shapes, LLVMValueRef value);

#endif
