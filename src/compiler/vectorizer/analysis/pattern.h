/* The rules by which an instruction's result is base + lane * stride, given its operands' shapes.
 * Shape analysis uses the stride, and widening builds the base and the test from the rule. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_PATTERN_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_PATTERN_H

#include "compiler/vectorizer/analysis/shape.h"

typedef enum Rule {
    RULE_NONE,
    RULE_LINEAR,      /* the same operation on the bases gives the base */
    RULE_ADDRESS,     /* a getelementptr */
    RULE_SAFE_EXTEND, /* an extension of a value that stays far from wrapping */
    RULE_SHARED_BITS, /* it keeps only bits in which the lanes agree */
    RULE_EXTEND,      /* holds if the packet does not wrap */
    RULE_QUOTIENT,    /* a division, remainder or right shift; holds if the quotients agree */
    RULE_BITS,        /* and, or or xor; holds if it treats the packet's changing bits alike */
    RULE_CLAMP,       /* a minimum, maximum or mirror; holds if every lane is within `bound` */
    RULE_CHOICE,      /* a select; holds if every lane takes `operand` */
    RULE_EITHER,      /* a select of equal strides, or a truth value; holds if the lanes agree */
} Rule;

typedef struct Pattern {
    Rule rule;
    bool tested; /* the pattern may fail at run time, here or in an operand */
    int64_t stride;
    unsigned operand;   /* the operand whose pattern goes through */
    unsigned low_bits;  /* RULE_BITS: only these may change along the packet */
    LLVMValueRef bound; /* RULE_CLAMP: a uniform value, */
    unsigned inside;    /* and the LLVMIntPredicate by which the operand then compares with it */
} Pattern;

Pattern pattern_of(const Shapes *shapes, LLVMValueRef instruction);

#endif
