/* The life of a worker: search, work, sleep.
 *
 * No offer is missed. An offering thread stores the offer and then reads `searching`; a worker that
 * stops searching lowers that count and then reads the offers. One of them sees the other. */
#include "driver/threads/workers.h"

#include "base/environment.h"
#include "driver/threads/lock.h"
#include "driver/threads/placement.h"
#include "driver/threads/waiting.h"
#include "os/clock.h"
#include "os/thread.h"

enum { OFFER_DELAY = 2 * MICROSECOND, MOST_WOKEN_AT_ONCE = 3 };

/* An offer's word is a serial number times OFFER_SERIAL, plus the WorkOffer. */
enum { OFFER_SERIAL = 4 };

static struct {
    _Alignas(CACHE_LINE) atomic_uint word;
} offers[SOURCE_COUNT];

/* Searchers watch this without a break, so it is apart from the offers, which change far more
 * often. */
static struct {
    _Alignas(CACHE_LINE) atomic_bool is_set;
} urgent_loop;

static struct {
    _Alignas(CACHE_LINE) atomic_uint searching; /* counts those that are on their way, too */
    unsigned limit;
    WorkFunction *const *functions;
    unsigned started; /* this and `sleeping` are under LOCK_WORKERS */
    unsigned sleeping;
    Semaphore alarm;
} pool;

void workers_init(unsigned limit, WorkFunction *const functions[SOURCE_COUNT])
{
    pool.limit = limit;
    pool.functions = functions;
    semaphore_init(&pool.alarm);
}

void workers_forget_after_fork(void)
{
    atomic_store(&pool.searching, 0);
    pool.started = pool.sleeping = 0;
    semaphore_init(&pool.alarm);
}

void workers_offer(WorkSource source, WorkOffer offer)
{
    unsigned word = atomic_load_explicit(&offers[source].word, memory_order_relaxed);
    atomic_store(&offers[source].word, word - word % OFFER_SERIAL + OFFER_SERIAL + offer);
    if (source == SOURCE_LOOPS && (offer == OFFER_URGENT) != (word % OFFER_SERIAL == OFFER_URGENT))
        atomic_store_explicit(&urgent_loop.is_set, offer == OFFER_URGENT, memory_order_relaxed);
}

bool workers_have_offer(WorkSource source)
{
    return atomic_load(&offers[source].word) % OFFER_SERIAL != OFFER_NOTHING;
}

/* Returns the source to work for, or SOURCE_COUNT if the offers have long been still. */
static WorkSource search(void)
{
    unsigned seen[SOURCE_COUNT] = {0};
    uint64_t looked = 0;
    for (Spin spin = {0}; spin_step(&spin);) {
        if (atomic_load_explicit(&urgent_loop.is_set, memory_order_relaxed))
            return SOURCE_LOOPS;
        /* Each look takes a cache line from the thread that enqueues, so looks are rare. */
        if (spin.now - looked < OFFER_DELAY)
            continue;
        looked = spin.now;
        placement_avoid_owner();
        for (WorkSource source = 0; source < SOURCE_COUNT; source++) {
            unsigned word = atomic_load(&offers[source].word);
            if (word != seen[source])
                spin.start = spin.now;
            else if (word % OFFER_SERIAL != OFFER_NOTHING)
                return source;
            seen[source] = word;
        }
    }
    return SOURCE_COUNT;
}

/* For a worker that counts as searching, which it does again on return. */
static void sleep_until_woken(bool leaves_a_searcher)
{
    lock_take(LOCK_WORKERS);
    unsigned others = atomic_fetch_sub(&pool.searching, 1) - 1;
    bool is_needed = (!leaves_a_searcher || others == 0) &&
                     (workers_have_offer(SOURCE_LOOPS) || workers_have_offer(SOURCE_COMMANDS));
    if (is_needed)
        atomic_fetch_add(&pool.searching, 1);
    else
        pool.sleeping++;
    lock_drop(LOCK_WORKERS);
    while (!is_needed && !semaphore_wait(&pool.alarm)) {
    }
}

static void *work(void *unused)
{
    environment_use_copy();
    thread_set_name("cleat-worker");
    for (;;) {
        WorkSource source = search();
        if (source == SOURCE_COUNT) {
            sleep_until_woken(false);
            continue;
        }
        atomic_fetch_sub(&pool.searching, 1);
        if (workers_have_offer(source == SOURCE_LOOPS ? SOURCE_COMMANDS : SOURCE_LOOPS))
            workers_wake(1);
        pool.functions[source]();

        /* Searchers leave one core to the application. */
        unsigned others = atomic_fetch_add(&pool.searching, 1);
        if (others > 0 && others + 1 >= pool.limit)
            sleep_until_woken(true);
    }
    return unused;
}

/* Under LOCK_WORKERS. */
static bool add_searcher(void)
{
    if (pool.sleeping == 0 && pool.started == pool.limit)
        return false;
    atomic_fetch_add(&pool.searching, 1);
    if (pool.sleeping > 0) {
        pool.sleeping--;
        semaphore_post(&pool.alarm);
    } else if (thread_start(work, NULL)) {
        pool.started++;
    } else {
        atomic_fetch_sub(&pool.searching, 1);
        return false;
    }
    return true;
}

void workers_wake(unsigned count)
{
    if (atomic_load(&pool.searching) >= count)
        return;
    lock_take(LOCK_WORKERS);
    unsigned searching = atomic_load(&pool.searching);
    for (unsigned woken = 0; woken < MOST_WOKEN_AT_ONCE && searching + woken < count; woken++) {
        if (!add_searcher())
            break;
    }
    lock_drop(LOCK_WORKERS);
}

bool workers_have_failed(void)
{
    lock_take(LOCK_WORKERS);
    bool have_failed = pool.started == 0 && !add_searcher();
    lock_drop(LOCK_WORKERS);
    return have_failed;
}
