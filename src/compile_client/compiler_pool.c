/* Shares compiler processes among threads. Descriptors are opened and closed under the lock, which
 * fork takes too, so a child knows every socket that it must close. */
#include "compile_client/compiler_pool.h"

#include "base/array.h"
#include "compile_client/compiler_process.h"
#include "os/affinity.h"
#include "os/process.h"
#include "os/synchronization.h"

enum {
    SPARE_SLOTS = 2, /* beyond the cores, so that long builds do not hold up all others */
    MAX_SLOTS = 16,
    KEPT_SLOTS = 2, /* the rest end when the last build does, as each holds tens of megabytes */
    /* LLVM never gives back some of what it allocates, and a new process costs little. */
    MAX_REQUESTS_PER_PROCESS = 1000,
};

struct CompilerSlot {
    CompilerProcess process;
    bool is_taken;
    Digest job;
};

static Mutex lock;
static ConditionVariable slot_left;
static CompilerSlot slots[MAX_SLOTS];
static size_t slot_count;
static size_t user_count; /* threads that have a slot or wait for one */
static bool keeps_compilers;

static void take_lock(void)
{
    mutex_lock(&lock);
}

static void drop_lock(void)
{
    mutex_unlock(&lock);
}

static void reset_in_child(void)
{
    for (size_t index = 0; index < slot_count; index++) {
        compiler_process_forget(&slots[index].process);
        slots[index].is_taken = false;
    }
    user_count = 0;
    slot_left = (ConditionVariable){0};
    drop_lock();
}

static void set_up(void)
{
    slot_count = (size_t)affinity_count() + SPARE_SLOTS;
    if (slot_count > MAX_SLOTS)
        slot_count = MAX_SLOTS;
    process_on_fork(take_lock, drop_lock, reset_in_child);
}

static void open_pool(void)
{
    static Once once;
    run_once(&once, set_up);
    take_lock();
}

static CompilerSlot *find_slot(Digest job)
{
    CompilerSlot *found = NULL;
    for (CompilerSlot *slot = slots; slot < slots + slot_count; slot++) {
        if (slot->is_taken && digests_equal(slot->job, job))
            return NULL;
        if (!slot->is_taken && found == NULL)
            found = slot;
    }
    return found;
}

unsigned compiler_pool_size(void)
{
    open_pool();
    drop_lock();
    return (unsigned)slot_count;
}

CompilerSlot *compiler_pool_enter(Digest job, bool is_background, bool *waited)
{
    open_pool();
    keeps_compilers |= !is_background;
    user_count++;
    CompilerSlot *slot = find_slot(job);
    *waited = slot == NULL;
    for (; slot == NULL; slot = find_slot(job))
        condition_wait(&slot_left, &lock);
    slot->is_taken = true;
    slot->job = job;
    drop_lock();
    return slot;
}

static bool check_transfer(CompilerSlot *slot, int error, Text *log)
{
    if (error != 0) {
        take_lock();
        compiler_process_abandon(&slot->process, error, log);
        drop_lock();
    }
    return error == 0;
}

bool compiler_pool_send(CompilerSlot *slot, Bytes request, Text *log)
{
    CompilerProcess *process = &slot->process;
    if (process->served >= MAX_REQUESTS_PER_PROCESS || !compiler_process_is_ready(process)) {
        take_lock();
        compiler_process_stop(process);
        bool started = compiler_process_start(process, log);
        drop_lock();
        if (!started)
            return false;
    }
    return check_transfer(slot, compiler_process_send(process, request), log);
}

bool compiler_pool_receive(CompilerSlot *slot, Text *reply, Text *log)
{
    return check_transfer(slot, compiler_process_receive(&slot->process, reply), log);
}

bool compiler_pool_has_answer(const CompilerSlot *slot, int milliseconds)
{
    return compiler_process_has_answered(&slot->process, milliseconds);
}

/* The first free slots are those that the next jobs get. */
bool compiler_pool_has_spare(unsigned wanted)
{
    bool has_spare = false;
    Text log = {0};
    open_pool();
    for (size_t index = 0, seen = 0; index < slot_count && seen < wanted; index++) {
        CompilerProcess *process = &slots[index].process;
        if (slots[index].is_taken)
            continue;
        has_spare |= seen++ == 0 && process->id != 0;
        if (process->id == 0 && keeps_compilers)
            compiler_process_start(process, &log);
    }
    drop_lock();
    text_free(&log);
    return has_spare;
}

void compiler_pool_discard(CompilerSlot *slot)
{
    take_lock();
    compiler_process_stop(&slot->process);
    drop_lock();
}

static void stop_idle_from(size_t first)
{
    for (size_t index = first; index < slot_count; index++) {
        if (!slots[index].is_taken)
            compiler_process_stop(&slots[index].process);
    }
}

void compiler_pool_leave(CompilerSlot *slot)
{
    take_lock();
    slot->is_taken = false;
    if (--user_count == 0 || !keeps_compilers)
        stop_idle_from(keeps_compilers ? KEPT_SLOTS : 0);
    condition_broadcast(&slot_left);
    drop_lock();
}

void compiler_pool_unload(void)
{
    open_pool();
    keeps_compilers = false;
    stop_idle_from(0);
    drop_lock();
}
