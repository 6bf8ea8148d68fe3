/* What the vectorizer knows of a machine's ways to reach scattered memory. */
#ifndef CLEAT_COMPILER_VECTORIZER_PLAN_MEMORY_UNIT_H
#define CLEAT_COMPILER_VECTORIZER_PLAN_MEMORY_UNIT_H

#include <stdbool.h>

/* <W x i32>(<N x i32> table, <W x i32> indices), with ".N.W" after its name. N is a power of two
 * from 4 up to `permute_bytes` / 4, and the indices are taken modulo N. With ".long" after
 * the name all are i64 instead, and N is 8 or 16, up to `long_entries`. */
#define PRIMITIVE_PERMUTE "__cleat_permute"

typedef struct MemoryUnit {
    unsigned page_bytes;    /* the least that is mapped or protected as one */
    unsigned permute_bytes; /* of a table, from which one instruction picks words; or 0 */
    unsigned table_bytes;   /* the most for which permutations and blends beat a gather */
    unsigned long_entries;  /* the most 64-bit entries that are picked whole */
    bool expands;           /* one instruction spreads words over a mask's lanes, or packs them */
    double lock_stall;      /* in simple instructions, for a packet whose lanes take locks */
} MemoryUnit;

#endif
