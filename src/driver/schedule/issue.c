/* Issues commands and retires them. A fence costs half as much as a launch. So only commands whose
 * events the application has get one, and in a burst the last of each batch. A wait for any other
 * is a wait for the next that has one, or for the whole stream. */
#include "driver/schedule/issue.h"

#include "driver/objects/refuse.h"
#include "driver/schedule/claims.h"
#include "driver/schedule/graph.h"
#include "driver/threads/lock.h"

/* A device that is further behind sets the pace itself, and is left to the completion thread. */
enum { BATCH = 128, MOST_BATCHES_BEHIND = 8 };

enum { MOST_OVERTAKING = 64 };

static void fail(Event *event, DeviceStatus status)
{
    if (event->node.final_status < 0)
        return;
    stream_part(event)->cause = status.cause;
    atomic_store(&event->queue->failure, status.code);
    graph_fail(event, status.code);
}

static void retire_up_to(Stream *stream, uint64_t number, DeviceStatus status)
{
    while (stream->retired < number) {
        Event *event = stream->first;
        stream->first = stream_part(event)->next_in_flight;
        atomic_store_explicit(&stream->retired, stream_part(event)->issue_number,
                              memory_order_relaxed);
        if (status.code < 0)
            fail(event, status);
        graph_retire(event);
    }
}

static bool will_end_batch(const Stream *stream)
{
    uint64_t number = stream->issued + 1;
    return number % BATCH == 0 && number - stream->retired >= BATCH;
}

static const Predecessors *predecessors_of(const Event *event)
{
    return stream_part(event)->stays_in_order ? NULL : &stream_part(event)->after;
}

/* To overtake, a command needs a fence, which doubles the cost of a brief one. So without an event
 * it does so only near the head of a burst. */
static bool needs_no_overtaking(const Stream *stream, const Event *event)
{
    return !queue_has(event->queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           (event->owner == NULL && stream->issued - stream->retired >= MOST_OVERTAKING);
}

static DeviceStatus hand_over(Stream *stream, Event *event)
{
    FenceKind kind = event->is_profiled ? FENCE_TIMED : FENCE_PLAIN;
    DeviceStatus status = command_claim_memory(&event->command, event->queue->device);
    if (status.code != CL_SUCCESS)
        return status;
    if (event->owner == NULL && !will_end_batch(stream) && needs_no_overtaking(stream, event)) {
        stream_part(event)->stays_in_order = true;
        kind = FENCE_NONE;
    }
    return stream->hooks->issue(stream->device_stream, &event->command, predecessors_of(event),
                                kind, &stream_part(event)->fence);
}

void stream_issue(Event *event, bool has_work)
{
    Stream *stream = event->queue->stream;
    mutex_lock(&stream->issuing);
    stream_part(event)->stays_in_order |=
        event->node.follows_all || stream->retired < stream->last_unfenced;
    DeviceStatus status = has_work ? hand_over(stream, event) : (DeviceStatus){CL_SUBMITTED, NULL};
    lock_take(LOCK_GRAPH);
    if (stream_part(event)->fence == NULL)
        stream->last_unfenced = stream->issued + 1;
    else if (!stream_part(event)->stays_in_order)
        stream->last_overtaking = stream->issued + 1;
    mutex_unlock(&stream->issuing);
    if (status.code < 0)
        fail(event, status);

    bool is_alone = stream->first == NULL;
    *(is_alone ? &stream->first : &stream_part(stream->last)->next_in_flight) = event;
    stream->last = event;
    stream_part(event)->issue_number = stream->issued + 1;
    atomic_store_explicit(&stream->issued, stream_part(event)->issue_number, memory_order_relaxed);
    graph_issue(event);

    if (status.code == CL_COMPLETE || (is_alone && event->node.final_status < 0))
        retire_up_to(stream, stream_part(event)->issue_number, DEVICE_FINE);
    else if (stream_part(event)->is_urgent || event->callbacks != NULL ||
             event->node.dependents != NULL)
        stream_flush(event);
    else if (stream->is_idle)
        semaphore_post(&stream->alarm);
    stream->is_idle &= stream->first == NULL;
}

void stream_conclude(Event *event)
{
    Stream *stream = event->queue->stream;
    if (event->is_profiled && event->node.final_status == CL_COMPLETE)
        stream->hooks->read_times(stream->device_stream, stream_part(event)->fence,
                                  predecessors_of(event), &event->times[MOMENT_START],
                                  &event->times[MOMENT_END]);
    object_release(stream_part(event)->fence);
    if (stream_part(event)->cause != NULL)
        report_error(event->context, event->node.final_status, "a command failed on %s: %s",
                     event->queue->device->capabilities.name, stream_part(event)->cause);
}

Event *stream_goal_for(const Event *event)
{
    const Stream *stream = event->queue->stream;
    if (stream->first == NULL)
        return NULL;
    if (event_is_issued(event))
        return stream_part(event)->issue_number > stream->retired ? (Event *)event : NULL;
    return event->node.follows_all && stream->last->node.sequence < event->node.sequence
               ? stream->last
               : NULL;
}

void stream_retire(Stream *stream, const Event *goal, bool is_eager)
{
    if (stream->retired < stream->last_overtaking)
        goal = stream->first;
    while (stream_part(goal)->fence == NULL && stream_part(goal)->next_in_flight != NULL)
        goal = stream_part(goal)->next_in_flight;
    uint64_t number = stream_part(goal)->issue_number;
    Fence *fence = object_retain(stream_part(goal)->fence);
    stream->waiters++;
    lock_drop(LOCK_GRAPH);
    DeviceStatus status = stream->hooks->wait(stream->device_stream, fence, is_eager);
    object_release(fence);
    lock_take(LOCK_GRAPH);
    stream->waiters--;
    retire_up_to(stream, status.code < 0 ? stream->issued : number, status);
}

bool stream_ends_batch(const Stream *stream)
{
    uint64_t retired = stream->retired;
    uint64_t issued = stream->issued;
    return issued % BATCH == 0 && issued - retired > BATCH &&
           issued - retired <= (uint64_t)MOST_BATCHES_BEHIND * BATCH;
}

void stream_retire_earlier_batches(Stream *stream)
{
    const Event *goal = NULL;
    for (const Event *event = stream->first;
         event != NULL && stream_part(event)->issue_number + BATCH <= stream->issued;
         event = stream_part(event)->next_in_flight)
        goal = stream_part(event)->fence != NULL ? event : goal;
    if (goal == NULL || stream->retired < stream->last_overtaking)
        return;
    uint64_t number = stream_part(goal)->issue_number;
    Fence *fence = object_retain(stream_part(goal)->fence);
    lock_drop(LOCK_GRAPH);
    bool has_passed = stream->hooks->has_passed(stream->device_stream, fence);
    object_release(fence);
    lock_take(LOCK_GRAPH);
    if (has_passed)
        retire_up_to(stream, number, DEVICE_FINE);
}

void streams_list_newest(const Device *device, EventArray *events)
{
    for (const Stream *stream = open_streams; stream != NULL; stream = stream->next) {
        Event *event = stream->newest;
        if (event != NULL && event->queue->device == device && array_try_push(events, event)) {
            object_retain(event);
            object_retain(event->queue);
        }
    }
}

void streams_recover_after_fork(void)
{
    for (Stream *stream = open_streams; stream != NULL; stream = stream->next) {
        stream->issuing = (Mutex){0};
        stream->is_in_device = false;
        retire_up_to(stream, stream->issued,
                     (DeviceStatus){CL_OUT_OF_RESOURCES, "the process forked while it ran"});
    }
}
