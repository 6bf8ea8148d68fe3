/* One challenger at a time meets the best code so far, of which it changes one thing: its strategy,
 * or the arguments that it takes for constants. Each is compiled only once the kernel has run for
 * long enough to pay for it. */
#include "driver/program/tuning.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/setting.h"
#include "driver/program/background.h"
#include "driver/program/choice_record.h"
#include "driver/program/stable_arguments.h"
#include "driver/threads/lock.h"
#include "os/clock.h"

enum {
    SHORT_LAUNCH = 20 * MICROSECOND, /* timing each of these would show */
    HOT_RUN_TIME = 20 * MILLISECOND,
    RUN_TIME_PER_OVERHEAD = 8, /* both in time of one core */

    MOST_STRATEGIES = 8,
    MOST_SPECIALIZATIONS = 3,
    MOST_IDLE_LAUNCHES = 64, /* that a trial cannot use, before it is given up */
    CORES_PER_JOB = 4,
};

/* The first half of a pair of launches. */
typedef struct HalfPair {
    uint64_t pair;
    uint64_t time;
    uint64_t work_items;
} HalfPair;

/* Under LOCK_CHOICES. */
struct Tuning {
    StableArguments stable;
    uint64_t overhead;
    unsigned strategies; /* that have been tried */
    unsigned place;      /* of the next one, among the best code's alternatives */
    unsigned specializations;
    uint64_t settled_at; /* the run time when there was last nothing to try */
    bool has_tried_facts;
    bool has_met_cost_model; /* its choice has been in a trial, in this process */

    /* Of the latest challenger. */
    const CodeCandidate *rival;
    Trial trial;
    unsigned idle_launches;
    uint64_t turns;
    HalfPair half;
};

static unsigned cores_of(const CodeChoice *choice)
{
    return choice->build->device->root->thread_count;
}

static bool is_untimed(const CodeChoice *choice)
{
    return choice->build->device->root->policy.assumed_time != 0;
}

static bool can_afford(const CodeChoice *choice, uint64_t core_time)
{
    const Tuning *tuning = choice->tuning;
    uint64_t allowance = tuning->stable.run_time * cores_of(choice) / RUN_TIME_PER_OVERHEAD;
    return tuning->stable.run_time >= HOT_RUN_TIME &&
           (is_untimed(choice) || allowance >= tuning->overhead + core_time);
}

static bool is_specialized(const CodeChoice *choice, const CodeCandidate *candidate)
{
    return candidate->variant.fact_count > choice->variant.fact_count;
}

static void begin_trial(CodeChoice *choice, CodeCandidate *challenger, uint64_t compile_time)
{
    Tuning *tuning = choice->tuning;
    tuning->overhead += compile_time;
    if (challenger == NULL)
        return;
    tuning->trial = (Trial){0};
    tuning->idle_launches = 0;
    tuning->half = (HalfPair){0};
    challenger->rival = tuning->rival;
    choice_keep(choice, challenger);
    atomic_store(is_untimed(choice) ? &choice->specialized : &choice->challenger, challenger);
}

static void end_borrowing(CodeChoice *choice, CodeCandidate *own, uint64_t compile_time)
{
    choice->tuning->overhead += compile_time;
    if (own != NULL)
        choice_install(choice, own);
    else
        atomic_store(&choice->timed, TIME_NONE);
}

static bool specialize(CodeChoice *choice, const CodeCandidate *best, Variant *variant)
{
    Tuning *tuning = choice->tuning;
    if (is_specialized(choice, best) ||
        !stable_arguments_specialize(&tuning->stable, choice->kernel, variant))
        return false;
    tuning->specializations++;
    return true;
}

/* When all else has been tried, only launches that the specialized code cannot serve are timed.
 * They get new code once they have taken twice as long as all before them. */
static bool follow_arguments(CodeChoice *choice, const CodeCandidate *best, Variant *variant)
{
    Tuning *tuning = choice->tuning;
    bool goes_on =
        atomic_load(&choice->specialized) != NULL && tuning->specializations < MOST_SPECIALIZATIONS;
    if (goes_on && atomic_load(&choice->timed) == TIME_UNSPECIALIZED) {
        if (tuning->stable.run_time / 3 < tuning->settled_at || !specialize(choice, best, variant))
            return false;
        atomic_store(&choice->timed, TIME_ALL);
        return true;
    }
    tuning->settled_at = tuning->stable.run_time;
    atomic_store(&choice->timed, goes_on ? TIME_UNSPECIALIZED : TIME_NONE);
    return false;
}

static uint32_t next_alternative(const CodeChoice *choice, const CodeCandidate *best)
{
    const DeviceHooks *hooks = choice->build->device->hooks;
    if (hooks->alternative == NULL || choice->tuning->strategies == MOST_STRATEGIES)
        return 0;
    return hooks->alternative(best->code, choice->tuning->place);
}

/* The likeliest alternative comes first, then the facts, and then the other alternatives. Last, a
 * strategy that was merely recalled must show that it still wins. `variant` starts as `best`'s. */
static bool propose(CodeChoice *choice, const CodeCandidate *best, Variant *variant)
{
    Tuning *tuning = choice->tuning;
    uint32_t strategy = next_alternative(choice, best);
    tuning->has_met_cost_model |= variant->strategy == 0;
    if (!tuning->has_tried_facts && (tuning->strategies > 0 || strategy == 0)) {
        tuning->has_tried_facts = true;
        if (specialize(choice, best, variant))
            return true;
    }
    if (strategy != 0 || !tuning->has_met_cost_model) {
        tuning->has_met_cost_model |= strategy == 0;
        tuning->strategies += strategy != 0;
        tuning->place++;
        variant->strategy = strategy;
        return true;
    }

    return follow_arguments(choice, best, variant);
}

static void advance(CodeChoice *choice, const void *arguments)
{
    const CodeCandidate *best = choice_best(choice, arguments);
    if (atomic_load(&choice->challenger) != NULL || candidate_is_quick(best) ||
        !can_afford(choice, best->compile_time) ||
        background_count() > cores_of(choice) / CORES_PER_JOB || background_has_job(choice))
        return;
    BackgroundJob job = {choice, best->variant, begin_trial};
    choice->tuning->rival = best;
    if (choice->first == NULL)
        job = (BackgroundJob){choice, choice->variant, end_borrowing};
    else if (!propose(choice, best, &job.variant))
        return;
    if (!background_start(job))
        atomic_store(&choice->timed, TIME_NONE);
}

static void log_trial(const CodeChoice *choice, const CodeCandidate *challenger, TrialResult result)
{
    const Tuning *tuning = choice->tuning;
    TimePair total = tuning->trial.total;
    const Variant *rival = &challenger->rival->variant;
    fprintf(stderr,
            "cleat: kernel %s, at %" PRIu64
            " ms: strategy %u with %u facts %s strategy %u with %u, "
            "in %" PRIu64 " us against %" PRIu64 "\n",
            choice->kernel->name, tuning->stable.run_time / MILLISECOND,
            challenger->variant.strategy, challenger->variant.fact_count,
            result == TRIAL_WON ? "beats" : "does not beat", rival->strategy, rival->fact_count,
            total.challenger / MICROSECOND, total.rival / MICROSECOND);
}

static void end_trial(CodeChoice *choice, const CodeCandidate *challenger, TrialResult result)
{
    Tuning *tuning = choice->tuning;
    TimePair total = tuning->trial.total;
    atomic_store(&choice->challenger, NULL);
    if (setting_is_on(SETTING_TUNING_LOG))
        log_trial(choice, challenger, result);
    if (result == TRIAL_LOST) {
        tuning->overhead += total.challenger > total.rival ? total.challenger - total.rival : 0;
        return;
    }
    if (challenger->variant.strategy != challenger->rival->variant.strategy)
        tuning->place = 0;
    atomic_store(is_specialized(choice, challenger) ? &choice->specialized : &choice->general,
                 challenger);
}

void tuning_add_pair(CodeChoice *choice, const CodeCandidate *challenger, TimePair pair)
{
    TrialResult result = TRIAL_OPEN;
    lock_take(LOCK_CHOICES);
    if (atomic_load(&choice->challenger) == challenger) {
        choice->tuning->idle_launches = 0;
        result = trial_add(&choice->tuning->trial, pair);
    }
    if (result != TRIAL_OPEN)
        end_trial(choice, challenger, result);
    lock_drop(LOCK_CHOICES);
    if (result == TRIAL_WON)
        choice_record(choice);
}

const CodeCandidate *tuning_challenger(const CodeChoice *choice, const CodeCandidate *best,
                                       const void *arguments)
{
    const CodeCandidate *challenger =
        atomic_load_explicit(&choice->challenger, memory_order_acquire);
    return challenger != NULL && challenger->rival == best &&
                   choice_facts_hold(choice, challenger, arguments)
               ? challenger
               : NULL;
}

bool timing_begin(Timing *timing)
{
    CodeChoice *choice = timing->choice;
    timing->candidate = choice_best(choice, timing->arguments);
    TimedLaunches timed = atomic_load_explicit(&choice->timed, memory_order_relaxed);
    if (timed == TIME_NONE ||
        (timed == TIME_UNSPECIALIZED && is_specialized(choice, timing->candidate)))
        return false;
    unsigned untimed = atomic_load_explicit(&choice->untimed, memory_order_relaxed);
    if (untimed > 0) {
        atomic_store_explicit(&choice->untimed, untimed - 1, memory_order_relaxed);
        return false;
    }
    uint64_t items = atomic_load_explicit(&choice->last_items, memory_order_relaxed);
    timing->expected_time = atomic_load_explicit(&choice->last_time, memory_order_relaxed);
    if (items != 0 && timing->work_items > items)
        timing->expected_time *= timing->work_items / items;
    return true;
}

/* A challenger may be far slower, so there must be time to lose a whole launch. */
void timing_offer_launch(Timing *timing)
{
    CodeChoice *choice = timing->choice;
    const CodeCandidate *challenger =
        tuning_challenger(choice, timing->candidate, timing->arguments);
    if (challenger == NULL)
        return;
    lock_take(LOCK_CHOICES);
    Tuning *tuning = choice->tuning;
    if (timing->expected_time <= tuning->stable.run_time / RUN_TIME_PER_OVERHEAD) {
        uint64_t turn = tuning->turns++;
        timing->challenger = challenger;
        timing->pair = turn / 2;
        if (trial_challenger_leads(timing->pair) == (turn % 2 == 0))
            timing->candidate = challenger;
    }
    lock_drop(LOCK_CHOICES);
}

/* Under LOCK_CHOICES. Ranges may differ a little, as those of an elimination do. */
static bool complete_pair(const Timing *timing, uint64_t time, TimePair *pair)
{
    enum { SCALE = 1024 };
    HalfPair earlier = timing->choice->tuning->half;
    timing->choice->tuning->half = (HalfPair){timing->pair, time, timing->work_items};
    if (earlier.work_items == 0 || earlier.pair != timing->pair)
        return false;
    uint64_t ratio = timing->work_items * SCALE / earlier.work_items;
    uint64_t scaled = earlier.time * ratio / SCALE;
    *pair = timing->candidate == timing->challenger ? (TimePair){scaled, time}
                                                    : (TimePair){time, scaled};
    return ratio > SCALE - SCALE / 8 && ratio < SCALE + SCALE / 8;
}

/* Under LOCK_CHOICES. */
static bool add_run_time(Timing *timing, uint64_t time)
{
    CodeChoice *choice = timing->choice;
    if (choice->tuning == NULL && (choice->tuning = calloc(1, sizeof(Tuning))) == NULL)
        return false;
    stable_arguments_note(&choice->tuning->stable, choice->kernel, timing->arguments,
                          time - timing->reported);
    timing->reported = time;
    advance(choice, timing->arguments);
    return true;
}

void tuning_count_launch(CodeChoice *choice, const void *arguments)
{
    Timing timing = {.choice = choice, .arguments = arguments};
    if (is_untimed(choice) && timing_begin(&timing))
        timing_progress(&timing, choice->build->device->root->policy.assumed_time);
}

void timing_progress(Timing *timing, uint64_t time)
{
    lock_take(LOCK_CHOICES);
    add_run_time(timing, time);
    lock_drop(LOCK_CHOICES);
}

void timing_end(Timing *timing, uint64_t time)
{
    enum { SHORTEST_LAUNCH = 200 };
    CodeChoice *choice = timing->choice;
    atomic_store_explicit(&choice->last_time, time + 1, memory_order_relaxed);
    atomic_store_explicit(&choice->last_items, timing->work_items, memory_order_relaxed);
    if (time < SHORT_LAUNCH && timing->challenger == NULL) {
        atomic_store_explicit(&choice->untimed, SHORT_LAUNCH / ((unsigned)time + SHORTEST_LAUNCH),
                              memory_order_relaxed);
        return;
    }
    TimePair pair;
    lock_take(LOCK_CHOICES);
    bool has_pair = timing->challenger != NULL && complete_pair(timing, time, &pair);
    const CodeCandidate *challenger = atomic_load(&choice->challenger);
    if (challenger != NULL && ++choice->tuning->idle_launches > MOST_IDLE_LAUNCHES)
        end_trial(choice, challenger, TRIAL_LOST);
    add_run_time(timing, time);
    lock_drop(LOCK_CHOICES);
    if (has_pair)
        tuning_add_pair(choice, timing->challenger, pair);
}
