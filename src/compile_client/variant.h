/* Which variants of a kernel are worth compiling. See abi/variant.h for what a variant is. */
#ifndef CLEAT_COMPILE_CLIENT_VARIANT_H
#define CLEAT_COMPILE_CLIENT_VARIANT_H

#include <string.h>

#include "abi/kernel.h"
#include "abi/variant.h"

/* Adds what the kernel's attributes promise, and drops what the kernel cannot observe. */
void variant_fit(Variant *variant, const KernelInfo *kernel);

/* Whether a fact can give that value to the argument, if it is an integer. */
bool argument_can_be(const KernelInfo *kernel, uint32_t index, uint64_t value);

/* Siblings differ only in their facts about integer arguments, which come after all others. */
bool variants_are_siblings(const Variant *left, const Variant *right, const KernelInfo *kernel);

/* Whether `general` is a sibling that assumes nothing more. */
bool variant_serves(const Variant *general, const Variant *wanted, const KernelInfo *kernel);

/* Of the variants that a kernel has. */
typedef struct VariantCounts {
    size_t distinct;
    size_t siblings; /* of those */
} VariantCounts;

/* A kernel may get only so many variants of each degree of detail. If this one is too detailed,
 * makes it one step more general and returns true. */
bool variant_generalize(Variant *variant, const KernelInfo *kernel, VariantCounts counts);

/* Facts past the count are ignored, so they need not be cleared. */
static inline bool variants_equal(const Variant *left, const Variant *right)
{
    return memcmp(left, right, offsetof(Variant, facts)) == 0 &&
           (left->fact_count == 0 ||
            memcmp(left->facts, right->facts, left->fact_count * sizeof *left->facts) == 0);
}

#endif
