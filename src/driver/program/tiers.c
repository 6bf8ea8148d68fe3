/* Nothing predicts how long a compile or a launch will take, so the two race: quick code gets the
 * cores that the full compile leaves, and gives way between any two tiles. What can be lost is the
 * time of one tile in quick code, and that of the quick compile where no core is spare. The more
 * that could be, the longer is the full compile's head start. */
#include "driver/program/tiers.h"

#include "compile_client/compiler_pool.h"
#include "driver/program/background.h"
#include "driver/program/choice_record.h"
#include "driver/threads/lock.h"
#include "os/clock.h"

enum {
    /* Quick code can be 200 times slower. */
    MANY_TILES_PER_THREAD = 1024,
    PATIENCE_WITH_HALF_AS_MANY = 40 * MILLISECOND,
    PATIENCE_WITHOUT_CORE = 100 * MILLISECOND,
    MOST_PATIENCE = SECOND,
};

static Variant quick_variant(const CodeChoice *choice)
{
    Variant variant = choice->variant;
    variant.flags |= VARIANT_QUICK;
    return variant;
}

static bool install(CodeChoice *choice, CodeCandidate *candidate)
{
    if (candidate == NULL)
        return false;
    lock_take(LOCK_CHOICES);
    bool is_wanted = choice->first == NULL;
    if (is_wanted)
        choice_install(choice, candidate);
    lock_drop(LOCK_CHOICES);
    if (!is_wanted)
        candidate_free(choice->build, candidate);
    return true;
}

bool tiers_take_from_cache(CodeChoice *choice)
{
    if (!install(choice,
                 candidate_from_cache(choice->build, choice->kernel->name, &choice->variant)))
        return false;
    choice_recall(choice);
    return true;
}

/* For the setting that names an alternative by its place. Past the last, it is the last. */
static CodeCandidate *take_alternative(CodeChoice *choice, CodeCandidate *first, Text *reason)
{
    const Device *device = choice->build->device;
    Variant variant = choice->variant;
    for (unsigned index = 0; index < device->root->policy.alternative; index++) {
        uint32_t strategy = device->hooks->alternative(first->code, index);
        variant.strategy = strategy != 0 ? strategy : variant.strategy;
    }
    if (variant.strategy == choice->variant.strategy)
        return first;
    candidate_free(choice->build, first);
    return candidate_make(choice->build, choice->kernel->name, &variant, reason);
}

static bool compile_here(CodeChoice *choice, Text *reason)
{
    CodeCandidate *first =
        candidate_make(choice->build, choice->kernel->name, &choice->variant, reason);
    if (first == NULL || !install(choice, take_alternative(choice, first, reason)))
        return false;
    choice_recall(choice);
    return true;
}

static bool compile_quickly(CodeChoice *choice)
{
    Variant variant = quick_variant(choice);
    Text reason = {0};
    bool is_made =
        install(choice, candidate_make(choice->build, choice->kernel->name, &variant, &reason));
    text_free(&reason);
    return is_made;
}

static void end_job(CodeChoice *choice, CodeCandidate *candidate, uint64_t compile_time)
{
    (void)compile_time;
    choice->has_failed = candidate == NULL;
    if (candidate != NULL)
        choice_install(choice, candidate);
}

/* Then an earlier process ended before its full code was ready, and so would this one. */
static bool has_quick_code_in_cache(const CodeChoice *choice)
{
    Variant variant = quick_variant(choice);
    Request request = candidate_request(choice->build, choice->kernel->name, &variant);
    Outcome outcome;
    bool is_there = compile(&request, ONLY_CACHE, &outcome);
    outcome_free(&outcome);
    return is_there;
}

/* The last compiler is left for quick code and the application's builds. */
static void start_full_compile(CodeChoice *choice)
{
    if (has_quick_code_in_cache(choice))
        return;
    unsigned limit = compiler_pool_size() - 1;
    lock_take(LOCK_CHOICES);
    if (choice->first == NULL && !background_has_job(choice) && background_count() < limit)
        background_start((BackgroundJob){choice, choice->variant, true, end_job});
    lock_drop(LOCK_CHOICES);
}

static uint64_t patience_for(const CodeChoice *choice, const Range *range)
{
    unsigned threads = choice->build->device->root->thread_count;
    if (range == NULL)
        return UINT64_MAX;
    uint64_t tile = choice->variant.flags & VARIANT_FLAT ? QUICK_TILE : range_group_size(range);
    uint64_t tiles = range_work_items(range) / tile / threads + 1;
    uint64_t patience = (uint64_t)PATIENCE_WITH_HALF_AS_MANY * (MANY_TILES_PER_THREAD / tiles) / 2;
    if (background_count() >= threads)
        patience += PATIENCE_WITHOUT_CORE;
    return patience < MOST_PATIENCE ? patience : MOST_PATIENCE;
}

typedef enum FullCode { FULL_READY, FULL_PENDING, FULL_FAILED, FULL_NOT_ASKED } FullCode;

static FullCode await_full_code(CodeChoice *choice, uint64_t patience, Text *reason)
{
    lock_take(LOCK_CHOICES);
    bool had_job = choice->first == NULL && background_has_job(choice);
    FullCode state = FULL_NOT_ASKED;
    if (had_job && !background_await(choice, patience, reason))
        state = FULL_PENDING;
    else if (choice->has_failed && (had_job || atomic_load(&choice->general) != NULL))
        state = FULL_FAILED;
    if (choice->first != NULL)
        state = FULL_READY;
    lock_drop(LOCK_CHOICES);
    return state;
}

bool tiers_make_ready(CodeChoice *choice, const Range *range, Text *reason)
{
    const CodeCandidate *general = atomic_load_explicit(&choice->general, memory_order_acquire);
    while (general == NULL && choice->lender != NULL) {
        choice = choice->lender;
        general = atomic_load_explicit(&choice->general, memory_order_acquire);
    }
    if (general != NULL && !candidate_is_quick(general))
        return true;
    if (!choice->build->device->root->policy.has_tiers || !choice_may_change(choice))
        return general != NULL || compile_here(choice, reason);

    if (general == NULL && range != NULL) {
        if (tiers_take_from_cache(choice))
            return true;
        start_full_compile(choice);
    }
    FullCode state = await_full_code(choice, patience_for(choice, range), reason);
    if (state == FULL_PENDING && general == NULL && !compile_quickly(choice))
        state = await_full_code(choice, UINT64_MAX, reason);
    if (state == FULL_NOT_ASKED)
        return compile_here(choice, reason);
    return atomic_load(&choice->general) != NULL;
}
