/* The list of streams, and waking their completion threads. */
#include "driver/schedule/stream.h"

#include "driver/threads/lock.h"

Stream *open_streams;

/* The completion thread is out of the device's driver before this returns, as the process may then
 * exit. */
static void destroy_stream(void *object)
{
    Stream *stream = object;
    const DiscreteHooks *hooks = stream->hooks;
    DeviceStream *device_stream = stream->device_stream;
    lock_take(LOCK_GRAPH);
    while (stream->is_in_device) {
        lock_drop(LOCK_GRAPH);
        sleep_for(20 * MICROSECOND);
        lock_take(LOCK_GRAPH);
    }
    Stream **link = &open_streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    stream->is_closed = true;
    semaphore_post(&stream->alarm);
    lock_drop(LOCK_GRAPH);
    hooks->close_stream(device_stream);
}

void stream_list(Stream *stream)
{
    object_init(&stream->object, OBJECT_INTERNAL, destroy_stream);
    lock_take(LOCK_GRAPH);
    stream->next = open_streams;
    open_streams = stream;
    lock_drop(LOCK_GRAPH);
}

void stream_add_predecessor(Event *event, const Event *issued)
{
    StreamPart *part = stream_part(event);
    if (event->node.follows_all ||
        stream_part(issued)->issue_number <= event->queue->stream->retired)
        return;
    size_t place = 0;
    while (place < COUNT_OF(part->after.fences) && part->after.fences[place] != NULL)
        place++;
    if (place == COUNT_OF(part->after.fences) || stream_part(issued)->fence == NULL)
        part->stays_in_order = true;
    else
        part->after.fences[place] = object_retain(stream_part(issued)->fence);
}

void stream_drop_predecessors(Event *event)
{
    Predecessors *after = &stream_part(event)->after;
    for (size_t place = 0; place < COUNT_OF(after->fences) && after->fences[place] != NULL; place++)
        object_release(after->fences[place]);
    *after = (Predecessors){0};
}

void stream_flush(Event *event)
{
    if (!event->is_streamed)
        return;
    StreamPart *part = stream_part(event);
    part->is_urgent = true;
    if (part->issue_number == 0 || event_status(event) <= CL_COMPLETE)
        return;
    Stream *stream = event->queue->stream;
    if (part->issue_number <= stream->wanted || part->issue_number <= stream->retired)
        return;
    stream->wanted = part->issue_number;
    if (!stream->is_in_device)
        semaphore_post(&stream->alarm);
}
