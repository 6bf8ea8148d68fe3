/* Decides which thread runs each command, and runs it.
 *
 * A thread that completes a command goes straight on to the next that it may run. A worker may run
 * any. An application's thread runs only what it is waiting for, as anything else could keep it for
 * ever; in return, enqueuing and finishing a kernel involves no second thread. */
#include "core/scheduler.h"

#include "core/lock.h"
#include "core/parallel.h"
#include "core/stack.h"
#include "core/stream.h"
#include "core/workers.h"

enum {
    READY_SCAN_LIMIT = 16,
    LONG_QUEUE = 1024,
    FIRST_THROTTLE = 50 * MICROSECOND,
    LAST_THROTTLE = 20 * MILLISECOND,
};

/* Which commands a thread may run. A zeroed Wish allows none. */
typedef struct Wish {
    bool is_for_any;
    const Event *target;
    bool is_for_earlier;  /* those before the target in its queue, too */
    const Stream *stream; /* any of its commands that has landed */
    bool is_for_quiet;    /* but of those, only the ones that call nothing of the application's */
} Wish;

/* A command that a thread has taken. */
typedef struct Turn {
    Event *event;
    bool has_work; /* false if it is doomed, or back after its children or its flight */
    Callback *due;
} Turn;

static bool is_quiet(const Event *event)
{
    return event->callbacks == NULL && event->cause == NULL && !command_holds_last(&event->command);
}

static bool wishes_for(const Wish *wish, const Event *event)
{
    return wish->is_for_any || event == wish->target ||
           (event->flight_number != 0 && event->queue->stream == wish->stream &&
            (!wish->is_for_quiet || is_quiet(event))) ||
           (wish->is_for_earlier && event->queue == wish->target->queue &&
            event->sequence < wish->target->sequence);
}

/* Under LOCK_GRAPH. */
static Turn take_turn(Event *event)
{
    graph_claim(event);
    if (event->flight_number != 0)
        return (Turn){event, false, NULL};
    /* With nothing to do and nothing in flight, it needs no place in the stream. */
    if (event->is_streamed && event->queue->stream->newest == NULL)
        event->is_streamed = event->doom == CL_COMPLETE && event->command.kind != COMMAND_NOTHING;
    if (event->doom < 0 || event_status(event) <= CL_RUNNING)
        return (Turn){event, false, NULL};
    return (Turn){event, true,
                  event_advance(event, event->is_streamed ? CL_SUBMITTED : CL_RUNNING)};
}

/* Under LOCK_GRAPH. */
static Turn next_turn(const Wish *wish)
{
    Event *event = graph_first_ready();
    for (int looked = 0; event != NULL && looked < READY_SCAN_LIMIT; looked++) {
        if (wishes_for(wish, event))
            return take_turn(event);
        event = event->next;
    }
    return (Turn){0};
}

void scheduler_flush(void)
{
    if (workers_have_offer(SOURCE_COMMANDS))
        workers_summon(1);
}

/* Under LOCK_GRAPH, which it drops while callbacks run. */
static void complete(Event *event)
{
    Callback *due = graph_complete(event);
    if (due == NULL)
        return;
    lock_drop(LOCK_GRAPH);
    scheduler_flush();
    event_notify(event, due);
    lock_take(LOCK_GRAPH);
}

static cl_int do_work(Turn turn)
{
    Event *event = turn.event;
    cl_int status = CL_COMPLETE;
    if (turn.has_work) {
        event_notify(event, turn.due);
        event_stamp(event, MOMENT_START);
        status = command_execute(&event->command, event->context, event->queue->device);
        event_stamp(event, MOMENT_END);
        if (status < 0)
            atomic_store(&event->queue->failure, status);
    } else if (event->flight_number != 0) {
        stream_conclude(event);
    }
    /* Children use what their parent holds. */
    if (event->children == NULL) {
        event_stamp(event, MOMENT_COMPLETE);
        if (event->flight_number != 0)
            event->times[MOMENT_COMPLETE] = event->times[MOMENT_END];
        command_clear(&event->command);
    }
    return status;
}

/* References are dropped before waiters go on, so that an application that then releases its
 * objects sees their destructor callbacks run at once. Last references have no waiters. */
static Turn end_turn(Event *event, cl_int status, const Wish *wish)
{
    Queue *last_queue = NULL;
    Event *last_event = NULL;
    lock_take(LOCK_GRAPH);
    if (status < 0)
        graph_doom(event, status);
    event->queue->used -= event->queue_bytes;
    event->queue_bytes = 0;
    if (event->children != NULL) {
        graph_start_children(event);
    } else {
        complete(event);
        if (graph_remove(event) && !object_release_unless_last(event->queue))
            last_queue = event->queue;
        if (!object_release_unless_last(event))
            last_event = event;
        latch_count_down(&event->unsettled);
    }
    Turn next = next_turn(wish);
    lock_drop(LOCK_GRAPH);

    scheduler_flush();
    object_release(last_event);
    object_release(last_queue);
    return next;
}

/* Under LOCK_GRAPH, which it drops. */
static Turn leave_with_turn(const Wish *wish)
{
    Turn turn = next_turn(wish);
    lock_drop(LOCK_GRAPH);
    scheduler_flush();
    return turn;
}

static Turn issue_turn(Turn turn, const Wish *wish)
{
    Event *event = turn.event;
    event_notify(event, turn.due);
    stream_issue(event, turn.has_work);
    return leave_with_turn(wish);
}

static void run_turns(Turn turn, const Wish *wish)
{
    while (turn.event != NULL) {
        bool is_issue = turn.event->is_streamed && turn.event->flight_number == 0;
        turn = is_issue ? issue_turn(turn, wish) : end_turn(turn.event, do_work(turn), wish);
    }
}

static bool run_ready(const Wish *wish)
{
    lock_take(LOCK_GRAPH);
    Turn turn = leave_with_turn(wish);
    run_turns(turn, wish);
    return turn.event != NULL;
}

void scheduler_conclude(const Stream *stream)
{
    Wish wish = {.stream = stream};
    run_turns(leave_with_turn(&wish), &wish);
}

/* Under LOCK_GRAPH: whether the queue is long, and waiting would shorten it. A remote device holds
 * back by itself a thread that issues too much. */
static bool is_backed_up(const Queue *queue)
{
    return queue->length > LONG_QUEUE && event_status(queue->oldest) != CL_QUEUED &&
           queue->oldest->sequence != queue->stalled_at && queue->oldest->flight_number == 0;
}

/* Holds back a thread that enqueues faster than the device runs, so that memory stays flat. It
 * gives up on a command that takes long, as that may be waiting for this very thread. */
static void throttle(Queue *queue)
{
    bool has_backlog = true;
    for (uint32_t delay = FIRST_THROTTLE; has_backlog; delay *= 2) {
        sleep_for(delay);
        lock_take(LOCK_GRAPH);
        if (delay > LAST_THROTTLE && is_backed_up(queue))
            queue->stalled_at = queue->oldest->sequence;
        has_backlog = is_backed_up(queue);
        lock_drop(LOCK_GRAPH);
    }
}

static bool is_brief(const Event *event)
{
    Device *device = event->queue->device;
    return event->is_streamed ? device->remote->is_brief(device, &event->command)
                              : command_is_slight(&event->command);
}

/* The watcher would do this too, but would contend for the lock with the thread that enqueues. */
static void keep_up_with_burst(Stream *stream)
{
    Wish wish = {.stream = stream, .is_for_quiet = true};
    lock_take(LOCK_GRAPH);
    stream_land_earlier_laps(stream);
    run_turns(leave_with_turn(&wish), &wish);
}

bool scheduler_submit(Event *event, WaitList waits, bool will_wait)
{
    Queue *queue = event->queue;
    const Command *command = &event->command;
    event->is_streamed = queue->stream != NULL &&
                         (command->kind == COMMAND_NOTHING || command_is_for_device(command));
    bool may_run_here = will_wait || is_brief(event);
    Turn turn = {0};
    event_stamp(event, MOMENT_QUEUED);

    lock_take(LOCK_GRAPH);
    bool is_added = graph_add(event, waits, NULL);
    if (is_added && event->blockers == 0) {
        if (may_run_here)
            turn = take_turn(event);
        else
            graph_make_ready(event);
    }
    bool has_backlog = is_backed_up(queue);
    lock_drop(LOCK_GRAPH);

    scheduler_flush();
    run_turns(turn, &(Wish){.stream = will_wait ? queue->stream : NULL});
    if (queue->stream != NULL && stream_ends_lap(queue->stream))
        keep_up_with_burst(queue->stream);
    if (has_backlog)
        throttle(queue);
    return is_added;
}

cl_int scheduler_submit_child(Event *event, WaitList waits, Event *parent)
{
    Queue *queue = event->queue;
    cl_int status = CL_SUCCESS;
    event_stamp(event, MOMENT_QUEUED);
    lock_take(LOCK_GRAPH);
    if (event->queue_bytes > queue->size - queue->used)
        status = CL_OUT_OF_RESOURCES;
    else if (graph_add(event, waits, parent))
        queue->used += event->queue_bytes;
    else
        status = CL_OUT_OF_HOST_MEMORY;
    lock_drop(LOCK_GRAPH);
    return status;
}

bool scheduler_set_user_status(Event *event, cl_int status)
{
    lock_take(LOCK_GRAPH);
    if (event_status(event) <= CL_COMPLETE) {
        lock_drop(LOCK_GRAPH);
        return false;
    }
    /* A callback may release the application's reference. */
    if (!event->is_pinned)
        object_retain(event);
    event->runner = pthread_self();
    if (status < 0)
        graph_doom(event, status);
    complete(event);
    latch_count_down(&event->unsettled);
    lock_drop(LOCK_GRAPH);

    scheduler_flush();
    object_release(event);
    return true;
}

/* Whether the caller is inside one of the event's own callbacks, and so would wait for itself. The
 * runner of a complete event no longer changes. */
static bool is_calling_back(const Event *event)
{
    return event_status(event) <= CL_COMPLETE && pthread_equal(event->runner, pthread_self());
}

/* Waits for the device itself, if that is what the target waits for. */
static bool await_device(const Wish *wish)
{
    Stream *stream = (Stream *)wish->stream;
    if (stream == NULL || stream->landed == stream->issued)
        return false;
    lock_take(LOCK_GRAPH);
    const Event *goal = stream_goal_for(wish->target);
    if (goal != NULL)
        stream_land(stream, goal, true);
    run_turns(leave_with_turn(wish), wish);
    return goal != NULL;
}

void scheduler_nudge(Event *event)
{
    if (event->queue != NULL && event->queue->stream != NULL && event_status(event) > CL_COMPLETE) {
        lock_take(LOCK_GRAPH);
        stream_hurry(event);
        lock_drop(LOCK_GRAPH);
    }
    scheduler_flush();
}

static void await(Event *event, bool wants_earlier)
{
    Wish wish = {.target = event,
                 .is_for_earlier = wants_earlier,
                 .stream = event->queue != NULL ? event->queue->stream : NULL};
    Spin spin = {0};
    while (!latch_is_open(&event->unsettled) && !is_calling_back(event)) {
        if ((workers_have_offer(SOURCE_COMMANDS) && (wish.is_for_any || stack_has_room()) &&
             run_ready(&wish)) ||
            await_device(&wish)) {
            spin = (Spin){0};
        } else if (!spin_step(&spin)) {
            scheduler_nudge(event);
            wish.is_for_any = workers_have_failed();
            if (wish.is_for_any)
                sleep_for(MILLISECOND);
            else
                latch_sleep(&event->unsettled);
        }
    }
}

cl_int scheduler_wait(Event *event)
{
    await(event, event->follows_all);
    return event_status(event);
}

void scheduler_finish(Queue *queue)
{
    lock_take(LOCK_GRAPH);
    uint64_t limit = queue->last_sequence;
    for (;;) {
        Event *event = queue->newest;
        while (event != NULL && (event->sequence > limit || is_calling_back(event)))
            event = event->older;
        object_retain(event);
        lock_drop(LOCK_GRAPH);
        if (event == NULL)
            return;
        await(event, true);
        object_release(event);
        lock_take(LOCK_GRAPH);
    }
}

void scheduler_await_flights(const Device *device)
{
    EventArray events = {0};
    lock_take(LOCK_GRAPH);
    streams_list_newest(device, &events);
    lock_drop(LOCK_GRAPH);
    FOR_EACH (event, &events) {
        Queue *queue = (*event)->queue;
        await(*event, false);
        object_release(*event);
        object_release(queue);
    }
    array_free(&events);
}

static void serve_as_worker(void)
{
    run_ready(&(Wish){.is_for_any = true});
}

static void recover_after_fork(void)
{
    workers_forget_after_fork();
    parallel_forget_after_fork();
    graph_recover_after_fork();
    streams_recover_after_fork();
}

void scheduler_init(unsigned threads)
{
    static WorkFunction *const functions[SOURCE_COUNT] = {
        [SOURCE_LOOPS] = parallel_help,
        [SOURCE_COMMANDS] = serve_as_worker,
    };
    locks_init(recover_after_fork);
    workers_init(threads, functions);
}
