/* Which places hold each byte of an object, as runs of bytes that agree. */
#ifndef CLEAT_CORE_HOLDERS_H
#define CLEAT_CORE_HOLDERS_H

#include <stdint.h>

#include "base/array.h"

/* It starts where the one before ends. Bit N is location N; with no bit the bytes are undefined. */
typedef struct HeldRun {
    size_t end;
    uint64_t places;
} HeldRun;

typedef ARRAY_OF(HeldRun) Holders;

/* Has a run start at `offset`, and gives its index: the count, at the object's end. False if memory
 * ran out. */
bool holders_cut(Holders *holders, size_t offset, size_t *index);

/* Joins neighbours that agree. */
void holders_join(Holders *holders);

#endif
