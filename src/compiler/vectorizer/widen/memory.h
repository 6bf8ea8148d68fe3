/* What the files that widen scattered accesses share. */
#ifndef CLEAT_COMPILER_VECTORIZER_WIDEN_MEMORY_H
#define CLEAT_COMPILER_VECTORIZER_WIDEN_MEMORY_H

#include "compiler/vectorizer/analysis/table.h"
#include "compiler/vectorizer/widen/widener.h"

/* ---- scatter.c ---- */

/* Lane N is at base + offsets[N] bytes, or at offsets[N] if there is no base. */
typedef struct Addresses {
    LLVMValueRef base;
    LLVMValueRef offsets;
} Addresses;

Addresses addresses_of(const Widener *widener, LLVMValueRef pointer);

/* `offsets` is the whole vector, or one lane of it. */
LLVMValueRef pointer_at(const Widener *widener, const Addresses *addresses, LLVMValueRef offsets);

/* With the value of the first lane that is on. */
LLVMValueRef fill_idle_lanes(const Widener *widener, LLVMValueRef vector);

/* ---- update.c ---- */

/* The amount, if the store is `*p += amount` with nothing between that could write memory. */
LLVMValueRef amount_added(const MemoryAccess *access);

void add_by_hand(const Widener *widener, const MemoryAccess *access, const Addresses *addresses,
                 LLVMValueRef amount);

/* ---- atomic.c ---- */

/* An atomicrmw beyond local memory, whose address is not uniform or that cannot be combined. */
void widen_varying_atomic(Widener *widener, LLVMValueRef atomic);

/* ---- table.c ---- */

/* Loads into `parts`, with widen_scattered where the table cannot be used at run time. */
void widen_table(Widener *widener, const MemoryAccess *load, const Table *table,
                 LLVMValueRef *parts, bool rare);

/* As PRIMITIVE_PERMUTE. */
LLVMValueRef permute_entries(const Widener *widener, LLVMValueRef table, LLVMValueRef indices);

/* The sum of the terms that tell the lanes apart, in 32 bits; and the pointer for one such sum. */
LLVMValueRef offsets_apart(const Widener *widener, const SplitAddress *address);
LLVMValueRef address_at(const Widener *widener, const SplitAddress *address, LLVMValueRef offset);

/* ---- ordered.c: each returns false, and builds nothing, if the store is not of its kind ---- */

bool store_appended(const Widener *widener, const MemoryAccess *store, const LLVMValueRef *parts);

/* With widen_scattered where the lanes turn out not to be close together and in order. */
bool store_in_order(Widener *widener, const MemoryAccess *store, LLVMValueRef *parts, bool rare);

/* ---- transpose.c ---- */

/* Cuts a load's elements out of vectors with each lane's first, second ... 32 bits. */
void parts_from_words(const Widener *widener, const MemoryAccess *load, const LLVMValueRef *words,
                      LLVMValueRef *parts);

#endif
