/* Accesses in which each lane moves a vector of its own, of at least 128 bits. */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_BLOCK_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_BLOCK_H

#include "compiler/vectorizer/widen/widener.h"

bool moves_as_block(const Widener *widener, const MemoryAccess *access);

/* Loads into `parts`, or stores them. `places` has each lane's address; an idle lane has that of
 * the first active one. */
void move_block(const Widener *widener, const MemoryAccess *access, const LLVMValueRef *places,
                LLVMValueRef *parts);

/* ---- prefetch.c ---- */

/* Emits nothing unless later iterations, or later rows, move the lanes' next blocks. */
void prefetch_blocks(const Widener *widener, const MemoryAccess *access,
                     const LLVMValueRef *places);

#endif
