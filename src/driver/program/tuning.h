/* Finds the fastest code for a hot kernel by timing candidates on the application's own launches.
 *
 * A device whose policy has `is_tuned` brackets each launch that has a choice with timing_begin and
 * timing_end, from any threads. The rest is for a device that can also run a launch in pieces.
 * Times are nanoseconds of that launch alone. */
#ifndef CLEAT_DRIVER_PROGRAM_TUNING_H
#define CLEAT_DRIVER_PROGRAM_TUNING_H

#include "driver/program/code_choice.h"
#include "driver/program/trial.h"

/* One launch. */
typedef struct Timing {
    CodeChoice *choice;
    const void *arguments;
    uint64_t work_items;
    const CodeCandidate *candidate;  /* what it should run */
    uint64_t expected_time;          /* or 0 */
    const CodeCandidate *challenger; /* whose trial it serves as a whole, or NULL */
    uint64_t pair;                   /* its number in that trial */
    uint64_t reported;
} Timing;

/* For a Timing with its first three members set. Sets `candidate` to the best so far. False, after
 * a few loads, if the launch need not be timed. */
bool timing_begin(Timing *timing);

/* May make `candidate` a challenger, to be compared with a neighbouring launch. */
void timing_offer_launch(Timing *timing);

void timing_end(Timing *timing, uint64_t time);

/* Now and then during a long launch, from one thread: the time since it began. */
void timing_progress(Timing *timing, uint64_t time);

/* At each enqueue. Where the policy has an `assumed_time`, this stands for all the rest. */
void tuning_count_launch(CodeChoice *choice, const void *arguments);

/* The candidate that wants to be timed against `best` with these arguments, or NULL. */
const CodeCandidate *tuning_challenger(const CodeChoice *choice, const CodeCandidate *best,
                                       const void *arguments);

/* It and its rival have each run one of two neighbouring pieces of a launch. */
void tuning_add_pair(CodeChoice *choice, const CodeCandidate *challenger, TimePair pair);

#endif
