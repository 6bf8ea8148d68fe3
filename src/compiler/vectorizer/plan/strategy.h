/* The choices that are guesses. The driver may overrule them, to time the outcomes: bit N of
 * Variant.strategy reverses choice N. No choice changes a kernel's results. */
#ifndef CLEAT_COMPILER_VECTORIZER_PLAN_STRATEGY_H
#define CLEAT_COMPILER_VECTORIZER_PLAN_STRATEGY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum Choice {
    CHOICE_VECTORS, /* rather than one work-item at a time */
    CHOICE_MORE_PACKETS,
    CHOICE_FEWER_PACKETS,
    CHOICE_HALF_WIDTH,
    CHOICE_WHOLE_VECTORS,  /* the kernel's own, rather than their components */
    CHOICE_REGION_VECTORS, /* as the first, for regions between barriers */
    CHOICE_AXIS,
    CHOICE_LOOP_ORDER,
    CHOICE_STREAMING,    /* stores that bypass the cache */
    CHOICE_FUSED_GROUPS, /* though their ids must then be worked out */
    CHOICE_COUNT,
} Choice;

typedef struct Strategy {
    uint32_t reversed;
    double doubts[CHOICE_COUNT];
} Strategy;

/* Gives `guess`, unless that choice is reversed. `doubt` runs from 0, where the guess is certain
 * and always stands, to 1, where it is a toss-up. */
bool choose(Strategy *strategy, Choice choice, bool guess, double doubt);

bool is_reversed(const Strategy *strategy, Choice choice);

/* The doubt in a choice between two estimates of cost. */
double doubt_between(double first, double second);

/* Fills `alternatives` with the strategies that reverse one more doubtful choice, the most doubtful
 * first, and then with zeros. */
void list_alternatives(const Strategy *strategy, uint64_t *alternatives, size_t count);

#endif
