/* What the files that widen scattered accesses share. */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_MEMORY_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_MEMORY_H

#include "compiler/vectorizer/analysis/table.h"
#include "compiler/vectorizer/widen/widener.h"

/* ---- atomic.c ---- */

/* An atomicrmw beyond local memory, whose address is not uniform or that cannot be combined. */
void widen_varying_atomic(Widener *widener, LLVMValueRef atomic);

/* ---- table.c ---- */

/* Loads into `parts`, with widen_scattered where the table cannot be used at run time. */
void widen_table(Widener *widener, const MemoryAccess *load, const Table *table,
                 LLVMValueRef *parts);

/* ---- transpose.c ---- */

/* Cuts a load's elements out of vectors with each lane's first, second ... 32 bits. */
void parts_from_words(const Widener *widener, const MemoryAccess *load, const LLVMValueRef *words,
                      LLVMValueRef *parts);

#endif
