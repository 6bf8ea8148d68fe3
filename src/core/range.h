/* The index space of one launch. */
#ifndef CLEAT_CORE_RANGE_H
#define CLEAT_CORE_RANGE_H

#include <stddef.h>

/* Dimensions past `dimensions` have size 1 and offset 0. */
typedef struct Range {
    unsigned dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3];
} Range;

#endif
