/* The table of the vectorizer's passes. */
#ifndef CLEAT_COMPILER_VECTORIZER_PASSES_H
#define CLEAT_COMPILER_VECTORIZER_PASSES_H

#include "compiler/vectorizer/plan/planner.h"

/* A pass runs if all that it asks for holds when its turn comes. */
typedef enum PassCondition {
    IF_CHOSEN = 1 << 0,     /* the kernel is right without it, so a request may leave it out */
    IF_OPTIMIZING = 1 << 1, /* neither -g nor -cl-opt-disable */
    IF_CHECKED = 1 << 2,    /* under --check, without -g */
    IF_VECTOR = 1 << 3,     /* nothing has ruled vectors out yet */
    IF_UNDECIDED = 1 << 4,  /* and the cost model has the last word */
    IF_SCALAR = 1 << 5,
    IF_SPLIT = 1 << 6, /* as IF_VECTOR, with the kernel's own vectors in components */
    IF_WHOLE = 1 << 7, /* or whole */
} PassCondition;

typedef struct VectorizerPass {
    const char *name;
    PlannerPass *run;
    unsigned conditions;
    const char *cleanup; /* LLVM's passes for the item function, if it has changed; may be NULL */
} VectorizerPass;

/* In order, and then one with no name. */
extern const VectorizerPass vectorizer_passes[];

#endif
