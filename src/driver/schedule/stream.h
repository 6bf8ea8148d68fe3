/* A queue's commands in flight on a discrete device.
 *
 * Such a command is scheduled twice. First it is issued, as soon as all that it waits for is
 * complete or issued to the same stream. It retires when a thread has seen the device pass it.
 * After that, and after the command issued before it, it is scheduled again to complete.
 *
 * On the device, a command of an out-of-order queue may overtake those that it does not wait for.
 * They still retire in order, one at a time. */
#ifndef CLEAT_DRIVER_SCHEDULE_STREAM_H
#define CLEAT_DRIVER_SCHEDULE_STREAM_H

#include "base/array.h"
#include "driver/schedule/event.h"
#include "os/synchronization.h"

/* The device's part of an event that `is_streamed`. */
typedef struct StreamPart {
    uint64_t issue_number; /* 0 until it is issued */
    Event *next_in_flight;
    Fence *fence;
    const char *cause;   /* of its failure */
    Predecessors after;  /* retained: of the commands in flight that it waits for */
    bool stays_in_order; /* `after` is not the whole list */
    bool is_urgent;      /* the stream is to be flushed up to it, once it is issued */
} StreamPart;

ASSERT_FITS_DEVICE_PART(StreamPart);

static inline StreamPart *stream_part(const Event *event)
{
    return (StreamPart *)event->device.bytes;
}

/* For any event. */
static inline bool event_is_issued(const Event *event)
{
    return event->is_streamed && stream_part(event)->issue_number != 0;
}

/* Commands are numbered from 1 as they are issued. */
struct Stream {
    Object object;
    const DiscreteHooks *hooks;
    DeviceStream *device_stream;
    Mutex issuing; /* keeps the list in the device's order; comes before LOCK_GRAPH */

    /* The latest command of each kind. These change under both locks. */
    uint64_t last_unfenced;
    uint64_t last_overtaking;

    /* The rest changes under LOCK_GRAPH. */
    _Atomic uint64_t issued;
    _Atomic uint64_t retired;
    Event *first; /* of those that have not retired, by StreamPart.next_in_flight */
    Event *last;
    Event *newest; /* until it completes */
    Stream *next;  /* of all streams */
    unsigned waiters;

    /* For its completion thread. */
    Semaphore alarm;
    uint64_t wanted; /* something needs the commands up to this one to complete */
    bool is_idle;    /* until the next issue */
    bool is_in_device;
    bool is_closed;
};

/* Under LOCK_GRAPH: all streams, by Stream.next. */
extern Stream *open_streams;

/* Lists a new stream, which is closed by its release. Its queue has no command left by then. */
void stream_list(Stream *stream);

/* Under LOCK_GRAPH: notes that an event waits for one that is issued to its own stream. */
void stream_add_predecessor(Event *event, const Event *issued);

/* For an event of a queue with a stream, once it has ended. */
void stream_drop_predecessors(Event *event);

/* Under LOCK_GRAPH: has an event completed promptly, though no thread waits for it. */
void stream_flush(Event *event);

#endif
