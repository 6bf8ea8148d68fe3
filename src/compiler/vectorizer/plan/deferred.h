/* How the passes of atomics/ mark the operations that a thread may keep to itself for a while. The
 * marks pass through widening, and the CPU target gives them their meaning after optimizing. */
#ifndef CLEAT_COMPILER_VECTORIZER_PLAN_DEFERRED_H
#define CLEAT_COMPILER_VECTORIZER_PLAN_DEFERRED_H

#include "compiler/ir/build.h"

/* Each kind has this many separate marks. */
enum { MOST_DEFERRALS = 8 };

typedef enum DeferralKind {
    DEFER_NOTHING,
    DEFER_UPDATES, /* sums whose results are not used; all of one mark have one type */
    DEFER_COUNTER, /* the same, and they have one address */
    DEFER_APPENDS, /* additions of a constant, whose results only index PRIMITIVE_STAGING */
    DEFER_BOUNDS,  /* one operation that can be probed, on one type, with no result used */
    DEFERRAL_KINDS,
} DeferralKind;

typedef struct Deferral {
    DeferralKind kind;
    unsigned number;
} Deferral;

/* For an atomicrmw. The mark is its synchronization scope. */
void mark_deferred(LLVMValueRef atomic, Deferral deferral);

/* Of any value. */
Deferral deferral_of(LLVMValueRef value);

/* Minima, maxima, and, or: those whose order does not matter, and that often change nothing. */
bool can_be_probed(LLVMAtomicRMWBinOp operation);

/* For those, and exchanges. */
LLVMValueRef build_would_change(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation,
                                LLVMValueRef operand, LLVMValueRef old);

/* ptr(the operands below): memory that stands in for an array to which records are appended. The
 * last four are constants, and the others are the same throughout the launch. */
#define PRIMITIVE_STAGING "__cleat_staging"

typedef enum StagingOperand {
    STAGING_ARRAY,
    STAGING_START,     /* i32: the offset of record 0, to which a record's is added in 32 bits */
    STAGING_LIMIT,     /* i32: records are dropped unless their index compares with this */
    STAGING_PREDICATE, /* by LLVMIntSLT or LLVMIntULT; 0 if none is dropped */
    STAGING_DEFERRAL,  /* its number */
    STAGING_NUMBER,    /* of the array, among that counter's */
    STAGING_BYTES,     /* for each step of the counter */
    STAGING_OPERANDS,
} StagingOperand;

enum { MOST_STAGED_ARRAYS = 4, MOST_STAGED_BYTES = 64, MOST_APPEND_STEP = 4 };

#endif
