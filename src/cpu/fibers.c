/* Runs calls as fibers, lazily: they run one after another on the thread's own stack, and a second
 * stack comes into play only when one of them yields. So code that never waits pays nothing. */
#include "cpu/fibers.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10 };

/* The fibers that have started and not ended form a ring. All but the first live at the top of
 * their own stacks. */
typedef struct Fiber {
    ucontext_t registers;
    struct Fiber *next;
    struct Fiber *previous;
} Fiber;

enum { MAPPING_BYTES = GUARD_BYTES + STACK_BYTES + sizeof(Fiber) };

typedef struct Team {
    const FiberCall *call;
    uint32_t started;
    Fiber *current;
} Team;

static _Thread_local Team *team;
static _Thread_local Fiber *spare_fibers;
static pthread_key_t thread_end;
static bool has_thread_end;

static char *mapping_of(Fiber *fiber)
{
    return (char *)fiber - STACK_BYTES - GUARD_BYTES;
}

static void free_spare_fibers(void *unused)
{
    (void)unused;
    while (spare_fibers != NULL) {
        Fiber *fiber = spare_fibers;
        spare_fibers = fiber->next;
        munmap(mapping_of(fiber), MAPPING_BYTES);
    }
}

static void create_key(void)
{
    has_thread_end = pthread_key_create(&thread_end, free_spare_fibers) == 0;
}

static Fiber *take_fiber(void)
{
    Fiber *fiber = spare_fibers;
    if (fiber != NULL) {
        spare_fibers = fiber->next;
        return fiber;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (has_thread_end)
        pthread_setspecific(thread_end, (void *)&spare_fibers);

    char *mapping = mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    mprotect(mapping, GUARD_BYTES, PROT_NONE);
    return (Fiber *)(mapping + GUARD_BYTES + STACK_BYTES);
}

static void run_unstarted_calls(void)
{
    typedef void Function(void *context, uint32_t index);
    Team *own = team;
    while (own->started < own->call->count)
        ((Function *)(uintptr_t)own->call->function)((void *)(uintptr_t)own->call->context,
                                                     own->started++);
}

static void fiber_main(void)
{
    run_unstarted_calls();
    Fiber *fiber = team->current;
    fiber->previous->next = fiber->next;
    fiber->next->previous = fiber->previous;
    team->current = fiber->next;
    fiber->next = spare_fibers;
    spare_fibers = fiber;
    setcontext(&team->current->registers);
}

/* Puts a new fiber after the current one. If memory has run out, the others go on without it. */
static void add_fiber(void)
{
    Fiber *volatile fiber = take_fiber();
    if (fiber == NULL)
        return;
    getcontext(&fiber->registers);
    fiber->registers.uc_stack =
        (stack_t){.ss_sp = (char *)fiber - STACK_BYTES, .ss_size = STACK_BYTES};
    fiber->registers.uc_link = NULL;
    makecontext(&fiber->registers, fiber_main, 0);
    fiber->previous = team->current;
    fiber->next = team->current->next;
    fiber->previous->next = fiber->next->previous = fiber;
}

void fibers_yield(void)
{
    if (team != NULL && team->started < team->call->count)
        add_fiber();
    if (team == NULL || team->current->next == team->current) {
        sched_yield();
        return;
    }
    Fiber *leaving = team->current;
    team->current = leaving->next;
    swapcontext(&leaving->registers, &team->current->registers);
}

void fibers_run(const FiberCall *call)
{
    Fiber first;
    first.next = first.previous = &first;
    Team own = {call, 0, &first};
    Team *outer = team;
    team = &own;
    run_unstarted_calls();
    while (first.next != &first)
        fibers_yield();
    team = outer;
}
