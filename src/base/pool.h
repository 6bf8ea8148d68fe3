/* Strings and lists that are all freed together. Like base/allocate.h, it is for Cleat's own
 * programs, and ends the process when memory runs out. A zeroed Pool is empty. */
#ifndef CLEAT_BASE_POOL_H
#define CLEAT_BASE_POOL_H

#include "base/array.h"
#include "base/text.h"

typedef struct Pool {
    ARRAY_OF(void *) blocks;
} Pool;

/* Takes over a block from malloc, and returns it. NULL is allowed. */
void *pool_adopt(Pool *pool, void *block);

/* Takes over the content of `text`, and empties it. */
char *pool_take(Pool *pool, Text *text) __attribute__((returns_nonnull));

/* NULL gives NULL. */
char *pool_copy(Pool *pool, const char *string);
char *pool_copy_bytes(Pool *pool, const char *bytes, size_t count) __attribute__((returns_nonnull));
char *pool_format(Pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* The non-empty pieces between any of the `separators`, then NULL. NULL has no pieces. */
const char **pool_split(Pool *pool, const char *string, const char *separators)
    __attribute__((returns_nonnull));

void pool_free(Pool *pool);

/* Visits each string of a list that ends in NULL. */
#define FOR_STRINGS(string, list)                                                                  \
    for (const char *const *string##_cursor = (list), *string;                                     \
         (string = *string##_cursor) != NULL; string##_cursor++)

/* Such a list, written in place. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
