/* Moves are rare, so that a crowded machine, where they cannot help, pays little for them. */
#include "driver/threads/placement.h"

#include "driver/threads/waiting.h"
#include "os/clock.h"

enum { TIME_BETWEEN_MOVES = 2 * MILLISECOND };

/* A thread's number times CORE_NUMBERS, plus its core. Searchers read it, so it is written only
 * when it changes. */
static struct {
    _Alignas(CACHE_LINE) atomic_uint word;
} last_owner;

static _Thread_local unsigned own_number; /* 0 until the thread opens a loop */

unsigned placement_note_owner(void)
{
    static atomic_uint owners;
    if (own_number == 0)
        own_number = atomic_fetch_add(&owners, 1) % (UINT32_MAX / CORE_NUMBERS) + 1;
    unsigned core = core_current();
    unsigned word = own_number * CORE_NUMBERS + core;
    if (atomic_load_explicit(&last_owner.word, memory_order_relaxed) != word)
        atomic_store_explicit(&last_owner.word, word, memory_order_relaxed);
    return core;
}

void placement_leave(const CoreSet *taken)
{
    static _Thread_local uint64_t next_move;
    if (clock_now() < next_move)
        return;
    core_move_off(taken);
    next_move = clock_now() + TIME_BETWEEN_MOVES;
}

void placement_avoid_owner(void)
{
    unsigned word = atomic_load_explicit(&last_owner.word, memory_order_relaxed);
    if (word == 0 || word / CORE_NUMBERS == own_number || word % CORE_NUMBERS != core_current())
        return;
    CoreSet taken = {0};
    core_set_add(&taken, word % CORE_NUMBERS);
    placement_leave(&taken);
}
