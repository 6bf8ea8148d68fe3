/* Loads whose lanes all lie in a few registers' worth of memory, from which permutations can pick.
 */
#ifndef CLEAT_COMPILER_VECTORIZER_ANALYSIS_TABLE_H
#define CLEAT_COMPILER_VECTORIZER_ANALYSIS_TABLE_H

#include "compiler/vectorizer/analysis/access.h"
#include "compiler/vectorizer/analysis/offset.h"
#include "compiler/vectorizer/plan/vector_unit.h"

enum { WORD_BYTES = 4 };

typedef enum TableKind {
    TABLE_NONE,
    TABLE_LITERAL, /* part of a constant array */
    TABLE_BOUNDED, /* the offsets are known to lie in it */
    TABLE_WINDOW,  /* they probably lie close together, wherever that is */
    TABLE_GUESSED, /* they may lie in it, if the array is short */
} TableKind;

/* Entry N is a word that starts N * stride bytes into the table. Unless it is a window, the table
 * starts at the root plus the shared terms, and the other terms add up to the offset in it. */
typedef struct Table {
    TableKind kind;
    SplitAddress address;
    unsigned stride;
    unsigned entries;
    unsigned piece;  /* the entries from which one permutation picks */
    unsigned words;  /* that each lane takes */
    unsigned before; /* the bytes of a window that come before the first active lane */
    double cost;     /* for a packet */
} Table;

/* TABLE_NONE where a gather is better. */
Table table_of(const Shapes *shapes, const VectorUnit *unit, const MemoryAccess *load);

/* Worth a test before a gather, if the function is short: for a load whose pattern has failed, a
 * window; for one whose index is data, the start of its array. Otherwise TABLE_NONE. */
Table table_to_try(const Shapes *shapes, const VectorUnit *unit, const MemoryAccess *load);

/* True if the pattern of an address is likely to fail in most packets, and not only at borders. */
bool pattern_fails_often(const Shapes *shapes, const VectorUnit *unit, LLVMValueRef pointer);

/* The word at `offset` in the constant array of a literal table. It is 0 outside the array. */
uint32_t literal_word(const Shapes *shapes, const Table *table, int64_t offset);

#endif
