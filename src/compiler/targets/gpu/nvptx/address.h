/* How addresses differ from each other, and between neighbouring work-items. */
#ifndef CLEAT_COMPILER_TARGETS_GPU_NVPTX_ADDRESS_H
#define CLEAT_COMPILER_TARGETS_GPU_NVPTX_ADDRESS_H

#include "compiler/ir/ir.h"

enum { MOST_TERMS = 12, SECTOR_BYTES = 32 /* the least that the caches move */ };

typedef struct LinearTerm {
    LLVMValueRef value;
    uint32_t scale; /* never 0 */
} LinearTerm;

/* A sum of multiples, modulo 2^32. There it does not matter how an index was widened. */
typedef struct LinearForm {
    bool is_whole; /* false if there were too many terms */
    uint32_t constant;
    unsigned count;
    LinearTerm terms[MOST_TERMS];
} LinearForm;

/* Of a pointer or an integer. */
LinearForm linear_form(LLVMValueRef value, LLVMModuleRef module);
LinearForm linear_difference(const LinearForm *first, const LinearForm *second);

/* What a phi of two inputs starts from and what it adds each time round, if that is all it does.
 * For a pointer, the step is its number of bytes. */
typedef struct Recurrence {
    LLVMValueRef start;
    LLVMValueRef step;
} Recurrence;

bool find_recurrence(LLVMValueRef phi, Recurrence *recurrence);

/* Where an address lies for the next work-item along an axis. */
typedef enum LaneDistance { LANES_SAME, LANES_NEAR, LANES_FAR, LANES_UNKNOWN } LaneDistance;

LaneDistance lane_distance(LLVMValueRef address, unsigned axis, LLVMModuleRef module);

/* Whether global memory has a part in it. True, too, if it is too long to tell. */
bool follows_from_memory(LLVMValueRef value);

/* Whether that or a local id has, or local or private memory. */
bool may_differ_in_warp(LLVMValueRef value);

#endif
