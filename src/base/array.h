/* Growable arrays of any element type. A zeroed array is empty. */
#ifndef CLEAT_BASE_ARRAY_H
#define CLEAT_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/allocate.h"

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define ARRAY_OF(Element)                                                                          \
    struct {                                                                                       \
        Element *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */          \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a value. False, with the array unchanged, if memory ran out. */
#define array_try_push(array, ...)                                                                 \
    (array_reserve(&(array)->items, &(array)->capacity, (array)->count + 1,                        \
                   sizeof *(array)->items) &&                                                      \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count += 1))

/* Appends a value, or ends the process as base/allocate.h does. Not for libraries. */
#define array_push(array, ...) (array_try_push(array, __VA_ARGS__) ? (void)0 : out_of_memory())

#define array_free(array)                                                                          \
    (free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Visits a pointer to each element. The array must not grow meanwhile. */
#define FOR_EACH(item, array)                                                                      \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item != NULL && item != (array)->items + (array)->count; item++)

/* `items` is the address of the array's pointer. */
bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t element_size);

#endif
