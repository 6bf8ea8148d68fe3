/* How the lanes of a packet reach memory. */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_ACCESS_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_ACCESS_H

#include "compiler/vectorizer/analysis/shape.h"

enum { MAX_PARTS = 64 };

/* A load or store of a scalar, or of a vector of `count` elements. */
typedef struct MemoryAccess {
    LLVMValueRef instruction;
    LLVMValueRef pointer;
    LLVMTypeRef element;
    unsigned count;
    unsigned element_bytes;
    unsigned alignment;
    bool stores;
} MemoryAccess;

MemoryAccess access_of(const Shapes *shapes, LLVMValueRef instruction);

/* Scalars and vectors whose elements fill whole bytes, so that vectors of them match arrays. */
bool has_plain_elements(const Shapes *shapes, const MemoryAccess *access);

/* How a load or store reaches its lanes' memory. */
typedef enum AccessKind {
    ACCESS_UNIFORM,   /* one scalar access */
    ACCESS_DENSE,     /* whole vectors, shuffled if the stride asks for it */
    ACCESS_TESTED,    /* as above if a test at run time allows, else as below */
    ACCESS_SCATTERED, /* a gather or a scatter */
    ACCESS_EACH_LANE, /* a loop over the lanes */
} AccessKind;

AccessKind access_kind(const Shapes *shapes, LLVMValueRef load_or_store);

typedef enum Neutral { NEUTRAL_ZERO, NEUTRAL_ONES, NEUTRAL_LEAST, NEUTRAL_GREATEST } Neutral;

typedef struct Combination {
    LLVMAtomicRMWBinOp operation;
    Neutral neutral; /* what idle lanes bring */
    const char *reduction;
} Combination;

/* NULL if the operation of an atomicrmw has none. */
const Combination *combination_of(LLVMValueRef atomic);

/* True if those of several lanes could become one, were their addresses the same. */
bool atomic_could_combine(LLVMValueRef atomic);

/* True if the atomic operations of a packet become a single one. */
bool atomic_combines(const Shapes *shapes, LLVMValueRef atomic);

#endif
