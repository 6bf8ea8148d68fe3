/* Yuen's test on the differences: a t-test of their trimmed mean, which an interruption of either
 * side cannot sway. But rare long samples may also be the work that matters, so a winner must lead
 * in the plain totals too. All is in integers, to leave the application's floating-point flags. */
#include "driver/program/trial.h"

#include <stdlib.h>

#include "os/clock.h"

enum {
    SHORTEST_SAMPLE = 400 * MICROSECOND,
    FEWEST_SAMPLES = 8,
    FEWEST_FOR_ROUT = 3,
    MOST_MERGES = 3,
    TRIMMED_PART = 8, /* at each end */

    /* In thousandths of the rival's mean time. */
    SCALE = 1000,
    CLEAR_GAIN = 30,
    LARGEST_GAIN = 1000 * SCALE,

    /* Squares of standard errors. A win is tested for many times, so it needs more. */
    SURE_OF_WIN = 12,
    SURE_OF_LOSS = 4,
};

static void add_pair(TimePair *sum, TimePair pair)
{
    sum->rival += pair.rival;
    sum->challenger += pair.challenger;
}

static bool is_rout(const Trial *trial)
{
    for (unsigned index = 0; index < trial->count; index++) {
        TimePair sample = trial->samples[index];
        if (sample.challenger < sample.rival + sample.rival / 2)
            return false;
    }
    return trial->count >= FEWEST_FOR_ROUT;
}

static int lowest_first(const void *left, const void *right)
{
    int64_t first = *(const int64_t *)left;
    int64_t second = *(const int64_t *)right;
    return (first > second) - (first < second);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    if (value < least)
        return least;
    return value > most ? most : value;
}

static TrialResult judge(const Trial *trial)
{
    int64_t count = trial->count;
    int64_t unit = (int64_t)trial->total.rival / count / SCALE + 1;
    int64_t gains[TRIAL_SAMPLES];
    for (int64_t index = 0; index < count; index++) {
        TimePair sample = trial->samples[index];
        gains[index] = clamp(((int64_t)sample.rival - (int64_t)sample.challenger) / unit,
                             -LARGEST_GAIN, LARGEST_GAIN);
    }
    qsort(gains, (size_t)count, sizeof *gains, lowest_first);

    int64_t trimmed = count / TRIMMED_PART;
    int64_t kept = count - 2 * trimmed;
    int64_t mean = 0;
    for (int64_t index = trimmed; index < count - trimmed; index++)
        mean += gains[index];
    mean /= kept;
    int64_t squares = 0;
    for (int64_t index = 0; index < count; index++) {
        int64_t deviation = clamp(gains[index], gains[trimmed], gains[count - 1 - trimmed]) - mean;
        squares += deviation * deviation;
    }
    int64_t error_squared = squares / (kept * (kept - 1));

    int64_t shortfall = CLEAR_GAIN - mean;
    if (shortfall > 0)
        return shortfall * shortfall > SURE_OF_LOSS * error_squared ? TRIAL_LOST : TRIAL_OPEN;
    return mean * mean > SURE_OF_WIN * error_squared && trial->total.challenger < trial->total.rival
               ? TRIAL_WON
               : TRIAL_OPEN;
}

/* Longer samples even out more of the differences between pieces of work. */
static void merge_samples(Trial *trial)
{
    trial->count /= 2;
    trial->merges++;
    for (size_t index = 0; index < trial->count; index++) {
        trial->samples[index] = trial->samples[2 * index];
        add_pair(&trial->samples[index], trial->samples[2 * index + 1]);
    }
}

TrialResult trial_add(Trial *trial, TimePair pair)
{
    add_pair(&trial->next, pair);
    TimePair sample = trial->next;
    if (sample.rival + sample.challenger < SHORTEST_SAMPLE || ++trial->parts < 1U << trial->merges)
        return TRIAL_OPEN;
    trial->next = (TimePair){0};
    trial->parts = 0;
    /* The first has the page faults of new code. */
    if (!trial->is_warm) {
        trial->is_warm = true;
        return TRIAL_OPEN;
    }
    trial->samples[trial->count++] = sample;
    add_pair(&trial->total, sample);
    if (is_rout(trial))
        return TRIAL_LOST;
    TrialResult result = trial->count >= FEWEST_SAMPLES ? judge(trial) : TRIAL_OPEN;
    if (result != TRIAL_OPEN || trial->count < TRIAL_SAMPLES)
        return result;
    if (trial->merges == MOST_MERGES)
        return TRIAL_LOST;
    merge_samples(trial);
    return TRIAL_OPEN;
}

/* Two rounds of multiplying by 2^64 over the golden ratio. */
bool trial_challenger_leads(uint64_t number)
{
    const uint64_t golden = 0x9E3779B97F4A7C15;
    number *= golden;
    return (number ^ number >> 29) * golden >> 63;
}
