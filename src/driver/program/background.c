/* The life of a job: compile, load, end. */
#include "driver/program/background.h"

#include "base/environment.h"
#include "driver/threads/lock.h"
#include "os/clock.h"
#include "os/thread.h"

/* About what a user can notice. A launch would otherwise have waited as long. */
enum { EXIT_GRACE = 300 * MILLISECOND, EXIT_POLL = 200 * MICROSECOND };

enum { LONGEST_LOAD = 100 * MILLISECOND };

typedef struct RunningJob {
    struct RunningJob *next;
    BackgroundJob job;
    bool is_owed; /* a launch has begun it, and gone ahead without it */
    PendingRequest pending;
    uint64_t start;
    Outcome outcome;
    uint64_t compile_time;

    /* Under LOCK_CHOICES. */
    bool is_compiled;
    bool has_ended;
    unsigned users; /* its thread, and those that wait for it */
} RunningJob;

static RunningJob *jobs; /* those that have not ended */
static ConditionVariable job_advanced;
static atomic_uint job_count;

/* `exit` may come from a signal's handler, so it takes no lock. */
static atomic_uint exit_holds;
static atomic_bool is_exiting;

static void await_at_exit(void)
{
    atomic_store(&is_exiting, true);
    uint64_t start = clock_now();
    while (atomic_load(&exit_holds) > 0 && clock_now() - start < EXIT_GRACE)
        sleep_for(EXIT_POLL);
}

static void watch_exit(void)
{
    atexit(await_at_exit);
}

/* Neither `fork` nor `exit` may meet a load or an unload that is half done. */
static bool enter_loader(void)
{
    atomic_fetch_add(&exit_holds, 1);
    lock_take(LOCK_LOADER);
    return !atomic_load(&is_exiting);
}

static void leave_loader(void)
{
    lock_drop(LOCK_LOADER);
    atomic_fetch_sub(&exit_holds, 1);
}

static RunningJob **link_to_job(const CodeChoice *choice)
{
    RunningJob **link = &jobs;
    while (*link != NULL && (*link)->job.choice != choice)
        link = &(*link)->next;
    return link;
}

/* Several threads may do this, and the first one ends the job. */
static void load_and_end(RunningJob *running, Text *reason)
{
    const BackgroundJob *job = &running->job;
    Build *build = job->choice->build;
    CodeCandidate *candidate = candidate_load(build, &job->variant, &running->outcome, reason);
    lock_take(LOCK_CHOICES);
    bool is_first = !running->has_ended;
    if (is_first) {
        running->has_ended = true;
        *link_to_job(job->choice) = running->next;
        atomic_fetch_sub(&job_count, 1);
        job->end(job->choice, candidate, running->compile_time);
        condition_broadcast(&job_advanced);
    }
    lock_drop(LOCK_CHOICES);
    if (!is_first)
        candidate_free(build, candidate);
}

/* Under LOCK_CHOICES. */
static void leave_job(RunningJob *running)
{
    if (--running->users > 0)
        return;
    outcome_free(&running->outcome);
    free(running);
}

static Request request_of(const BackgroundJob *job)
{
    return candidate_request(job->choice->build, job->choice->kernel->name, &job->variant);
}

static void *run_job(void *argument)
{
    environment_use_copy();
    RunningJob *running = argument;
    Build *build = running->job.choice->build;
    Device *device = build->device;
    thread_set_name("cleat-compile");
    if (running->is_owed) {
        compile_end(&running->pending);
        running->compile_time = clock_now() - running->start;
    } else {
        Request request = request_of(&running->job);
        uint64_t start = clock_now();
        compile_in_background(&request, &running->outcome);
        running->compile_time = clock_now() - start;
    }

    lock_take(LOCK_CHOICES);
    atomic_fetch_sub(&exit_holds, running->is_owed);
    running->is_compiled = true;
    bool is_awaited = running->users > 1;
    condition_broadcast(&job_advanced);
    lock_drop(LOCK_CHOICES);

    if (enter_loader()) {
        Text reason = {0};
        if (!is_awaited)
            load_and_end(running, &reason);
        text_free(&reason);
        lock_take(LOCK_CHOICES);
        leave_job(running);
        lock_drop(LOCK_CHOICES);
        build_release(build);
        object_release(device);
    }
    leave_loader();
    return NULL;
}

unsigned background_count(void)
{
    return atomic_load_explicit(&job_count, memory_order_relaxed);
}

bool background_has_job(const CodeChoice *choice)
{
    return *link_to_job(choice) != NULL;
}

static RunningJob *new_job(BackgroundJob job, bool is_owed)
{
    RunningJob *running = malloc(sizeof *running);
    if (running != NULL)
        *running = (RunningJob){.job = job, .is_owed = is_owed, .start = clock_now(), .users = 1};
    return running;
}

/* Under LOCK_CHOICES. The thread lets go of nothing before it has had the lock. */
static bool give_thread(RunningJob *running)
{
    static Once once;
    run_once(&once, watch_exit);
    if (atomic_load(&is_exiting) || !thread_start(run_job, running))
        return false;
    object_retain(build_retain(running->job.choice->build)->device);
    atomic_fetch_add(&exit_holds, running->is_owed);
    atomic_fetch_add(&job_count, 1);
    running->next = jobs;
    jobs = running;
    return true;
}

bool background_start(BackgroundJob job)
{
    RunningJob *running = new_job(job, false);
    if (running != NULL && give_thread(running))
        return true;
    free(running);
    return false;
}

bool background_start_here(BackgroundJob job, LeavesJob *leaves, const void *context, Text *reason)
{
    RunningJob *running = new_job(job, true);
    reason->failed |= running == NULL;
    if (running == NULL)
        return false;
    Request request = request_of(&job);
    compile_begin(&request, &running->outcome, &running->pending);
    if (!compile_has_answer(&running->pending, 0) && leaves(&running->pending, context)) {
        lock_take(LOCK_CHOICES);
        bool is_left = !background_has_job(job.choice) && give_thread(running);
        lock_drop(LOCK_CHOICES);
        if (is_left)
            return true;
    }
    compile_end(&running->pending);
    CodeCandidate *candidate =
        candidate_load(job.choice->build, &job.variant, &running->outcome, reason);
    lock_take(LOCK_CHOICES);
    job.end(job.choice, candidate, 0);
    leave_job(running);
    lock_drop(LOCK_CHOICES);
    return false;
}

void background_finish(const CodeChoice *choice, Text *reason)
{
    RunningJob *running = *link_to_job(choice);
    if (running == NULL)
        return;
    running->users++;
    while (!running->is_compiled)
        lock_wait(LOCK_CHOICES, &job_advanced);
    lock_drop(LOCK_CHOICES);
    load_and_end(running, reason);
    lock_take(LOCK_CHOICES);
    leave_job(running);
}

void background_await(const CodeChoice *choice, uint64_t patience)
{
    for (const RunningJob *running; (running = *link_to_job(choice)) != NULL;) {
        uint64_t now = clock_now();
        uint64_t deadline =
            running->start +
            (running->is_compiled ? running->compile_time + LONGEST_LOAD : patience);
        if (now >= deadline)
            return;
        lock_wait_for(LOCK_CHOICES, &job_advanced, deadline - now);
    }
}

/* The builds of the parent's jobs stay, as nothing can be unloaded here. */
void background_forget_after_fork(void)
{
    static RunningJob *orphans;
    while (jobs != NULL) {
        RunningJob *running = jobs;
        jobs = running->next;
        running->next = orphans;
        orphans = running;
    }
    job_advanced = (ConditionVariable){0};
    atomic_store(&job_count, 0);
    atomic_store(&exit_holds, 0);
}
