/* Decides from noisy times whether a challenger is clearly faster than its rival. Times come in
 * pairs, taken close together on like work and in a random order. */
#ifndef CLEAT_DRIVER_PROGRAM_TRIAL_H
#define CLEAT_DRIVER_PROGRAM_TRIAL_H

#include <stdbool.h>
#include <stdint.h>

enum { TRIAL_SAMPLES = 64 };

typedef struct TimePair {
    uint64_t rival;
    uint64_t challenger;
} TimePair;

/* A zeroed Trial is new. */
typedef struct Trial {
    TimePair samples[TRIAL_SAMPLES]; /* each is the sum of some pairs */
    unsigned count;
    unsigned merges;
    TimePair next;  /* the sample that is being gathered */
    unsigned parts; /* pairs in it since it became long enough */
    TimePair total;
    bool is_warm;
} Trial;

typedef enum TrialResult { TRIAL_OPEN, TRIAL_WON, TRIAL_LOST } TrialResult;

/* For a trial that is still open. */
TrialResult trial_add(Trial *trial, TimePair pair);

/* Which goes first in a pair with this number. The sequence has no period that work could share. */
bool trial_challenger_leads(uint64_t number);

#endif
