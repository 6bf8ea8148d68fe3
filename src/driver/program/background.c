/* The life of a job: compile, load, end. */
#include "driver/program/background.h"

#include "driver/threads/lock.h"
#include "os/clock.h"
#include "os/thread.h"

/* About what a user can notice. A launch would otherwise have waited as long. */
enum { EXIT_GRACE = 300 * MILLISECOND, EXIT_POLL = 200 * MICROSECOND };

typedef struct RunningJob {
    struct RunningJob *next;
    BackgroundJob job;
    Request request;
    uint64_t start;
    Outcome outcome;
    uint64_t compile_time;

    /* Under LOCK_CHOICES. */
    bool is_compiled;
    bool has_ended;
    unsigned users; /* its thread, and those that wait for it */
} RunningJob;

static RunningJob *jobs; /* those that have not ended */
static ConditionVariable job_compiled;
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

static void *run_job(void *argument)
{
    RunningJob *running = argument;
    Build *build = running->job.choice->build;
    Device *device = build->device;
    thread_set_name("cleat-compile");
    uint64_t start = clock_now();
    compile_in_background(&running->request, &running->outcome);
    running->compile_time = clock_now() - start;

    lock_take(LOCK_CHOICES);
    atomic_fetch_sub(&exit_holds, running->job.is_owed);
    running->is_compiled = true;
    bool is_awaited = running->users > 1;
    condition_broadcast(&job_compiled);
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

bool background_start(BackgroundJob job)
{
    static Once once;
    run_once(&once, watch_exit);
    RunningJob *running = atomic_load(&is_exiting) ? NULL : malloc(sizeof *running);
    if (running == NULL)
        return false;
    Build *build = job.choice->build;
    *running = (RunningJob){jobs, job, .start = clock_now(), .users = 1};
    running->request = candidate_request(build, job.choice->kernel->name, &job.variant);
    if (!thread_start(run_job, running)) {
        free(running);
        return false;
    }
    /* The thread lets go of these only after it has had the lock. */
    object_retain(build_retain(build)->device);
    atomic_fetch_add(&exit_holds, job.is_owed);
    atomic_fetch_add(&job_count, 1);
    jobs = running;
    return true;
}

bool background_await(const CodeChoice *choice, uint64_t patience, Text *reason)
{
    RunningJob *running = *link_to_job(choice);
    running->users++;
    for (uint64_t age = 0; !running->is_compiled;) {
        if (patience == UINT64_MAX)
            lock_wait(LOCK_CHOICES, &job_compiled);
        else if ((age = clock_now() - running->start) < patience)
            lock_wait_for(LOCK_CHOICES, &job_compiled, patience - age);
        else
            break;
    }
    bool is_compiled = running->is_compiled;
    if (is_compiled) {
        lock_drop(LOCK_CHOICES);
        load_and_end(running, reason);
        lock_take(LOCK_CHOICES);
    }
    leave_job(running);
    return is_compiled;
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
    job_compiled = (ConditionVariable){0};
    atomic_store(&job_count, 0);
    atomic_store(&exit_holds, 0);
}
