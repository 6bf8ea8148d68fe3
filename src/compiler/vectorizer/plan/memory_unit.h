/* What the vectorizer knows of a machine's ways to reach scattered memory. */
#ifndef CLEAT_COMPILER_VECTORIZER_PLAN_MEMORY_UNIT_H
#define CLEAT_COMPILER_VECTORIZER_PLAN_MEMORY_UNIT_H

#include <stdbool.h>

typedef struct MemoryUnit {
    unsigned page_bytes;    /* the least that is mapped or protected as one */
    unsigned permute_bytes; /* of a table, from which one instruction picks words; or 0 */
    unsigned table_bytes;   /* the most for which permutations and blends beat a gather */
} MemoryUnit;

#endif
