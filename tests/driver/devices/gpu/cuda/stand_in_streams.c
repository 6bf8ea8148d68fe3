/* The stand-in's streams and events, and the work that they put off. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "abi/gpu.h"
#include "stand_in.h"

typedef struct Work Work;
struct Work {
    Work *next;
    void (*run)(Work *work);
    CudaCopy2D copy;
    void *taken_along; /* bytes from pageable memory, which may change once the call returns */
    uint32_t value;
    CudaEvent event;
    CudaStream other; /* that is to pass the event */
    uint64_t sides[3];
    GpuLaunch launch;
};

struct CudaStreamData {
    CudaContext context;
    Work *first;
    Work *last;
    bool was_asked;
};

struct CudaEventData {
    CudaStream stream;
    unsigned records; /* that have not happened yet */
    unsigned passed;  /* and those that have */
    double milliseconds;
};

static CudaResult put_off(CudaStream stream, Work work)
{
    Work *kept = malloc(sizeof *kept);
    if (kept == NULL || stream == NULL || stream->context != current)
        abort();
    *kept = work;
    *(stream->first != NULL ? &stream->last->next : &stream->first) = kept;
    stream->last = kept;
    return CUDA_OK;
}

static void run_next(CudaStream stream)
{
    Work *work = stream->first;
    stream->first = work->next;
    work->run(work);
    free(work->taken_along);
    free(work);
}

static CudaResult catch_up(CudaStream stream, const struct CudaEventData *goal, bool waits)
{
    bool is_done = goal != NULL ? goal->records == 0 : stream->first == NULL;
    if (!is_done && !waits && (stream->was_asked ^= true))
        return CUDA_NOT_READY;
    while (!is_done && current->fault == CUDA_OK) {
        run_next(stream);
        is_done = goal != NULL ? goal->records == 0 : stream->first == NULL;
    }
    return current->fault;
}

static char *need(uint64_t address, size_t size)
{
    char *bytes = reach(address, size);
    if (bytes == NULL)
        abort();
    return bytes;
}

static void run_copy(Work *work)
{
    const CudaCopy2D *copy = &work->copy;
    for (size_t row = 0; row < copy->rows; row++)
        memmove(need(copy->to.address + row * copy->to.pitch, copy->row_bytes),
                work->taken_along != NULL
                    ? work->taken_along
                    : need(copy->from.address + row * copy->from.pitch, copy->row_bytes),
                copy->row_bytes);
}

CudaResult cuMemcpyAsync(uint64_t to, uint64_t from, size_t size, CudaStream stream)
{
    NEED_CONTEXT();
    Work work = {.run = run_copy, .copy = {{.address = from}, {.address = to}, size, 1}};
    if (reach(from, size) == NULL && (work.taken_along = malloc(size)) != NULL)
        memcpy(work.taken_along, (const void *)(uintptr_t)from, size);
    return put_off(stream, work);
}

CudaResult cuMemcpy2DAsync_v2(const CudaCopy2D *copy, CudaStream stream)
{
    NEED_CONTEXT();
    bool is_aligned = (copy->from.pitch | copy->to.pitch) % CUDA_PITCH_ALIGNMENT == 0;
    if (copy->from.pitch < copy->row_bytes || copy->to.pitch < copy->row_bytes ||
        copy->from.pitch > MAX_PITCH || copy->to.pitch > MAX_PITCH ||
        (is_on_device(copy->from.address) && is_on_device(copy->to.address) && !is_aligned))
        return CUDA_INVALID_VALUE;
    return put_off(stream, (Work){.run = run_copy, .copy = *copy});
}

static void run_set(Work *work)
{
    size_t size = work->copy.row_bytes;
    char *bytes = need(work->copy.to.address, size * work->copy.rows);
    if (size == 1) {
        memset(bytes, (int)work->value, work->copy.rows);
        return;
    }
    for (size_t index = 0; index < work->copy.rows; index++)
        memcpy(bytes + index * size, &work->value, size);
}

static CudaResult set(uint64_t to, unsigned value, size_t size, size_t count, CudaStream stream)
{
    NEED_CONTEXT();
    Work work = {.run = run_set, .copy = {{0}, {.address = to}, size, count}, .value = value};
    return to % size == 0 ? put_off(stream, work) : CUDA_INVALID_VALUE;
}

CudaResult cuMemsetD8Async(uint64_t to, unsigned char value, size_t count, CudaStream stream)
{
    return set(to, value, 1, count, stream);
}

CudaResult cuMemsetD32Async(uint64_t to, unsigned value, size_t count, CudaStream stream)
{
    return set(to, value, sizeof value, count, stream);
}

static void run_add(Work *work)
{
    const uint64_t *first = work->launch.first_id;
    const uint64_t *sizes = work->launch.global_size;
    for (uint64_t z = first[2]; z < first[2] + work->sides[2]; z++) {
        for (uint64_t y = first[1]; y < first[1] + work->sides[1]; y++) {
            uint64_t row = work->copy.to.address + (z * sizes[1] + y) * sizes[0] * sizeof(uint32_t);
            uint32_t *data =
                (uint32_t *)need(row + first[0] * sizeof *data, work->sides[0] * sizeof *data);
            for (uint64_t x = 0; x < work->sides[0]; x++)
                data[x] += work->value;
        }
    }
}

static void run_stray(Work *work)
{
    (void)work;
    current->fault = CUDA_ILLEGAL_ADDRESS;
}

CudaResult cuLaunchKernel(CudaFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z,
                          unsigned shared_bytes, CudaStream stream, void **parameters, void **extra)
{
    NEED_CONTEXT();
    if (grid_y > CUDA_MAX_GRID_SIDE || grid_z > CUDA_MAX_GRID_SIDE ||
        block_z > CUDA_MAX_BLOCK_DEPTH || block_x * block_y * block_z > 512 ||
        shared_bytes > 227 << 10 || extra != NULL || function->kernel == KERNEL_OTHER)
        return CUDA_INVALID_VALUE;
    if (function->kernel == KERNEL_STRAY)
        return put_off(stream, (Work){.run = run_stray});
    return put_off(stream, (Work){.run = run_add,
                                  .copy.to.address = *(uint64_t *)parameters[0],
                                  .value = *(uint32_t *)parameters[1],
                                  .sides = {(uint64_t)grid_x * block_x, (uint64_t)grid_y * block_y,
                                            (uint64_t)grid_z * block_z},
                                  .launch = *(GpuLaunch *)parameters[2]});
}

/* The real one would let a kernel that does not wait race with its predecessor. */
CudaResult cuLaunchKernelEx(const CudaLaunch *launch, CudaFunction function, void **parameters,
                            void **extra)
{
    for (unsigned index = 0; index < launch->attribute_count; index++) {
        if (launch->attributes[index].id != CUDA_LAUNCH_MAY_OVERLAP ||
            !function->awaits_predecessor)
            return CUDA_INVALID_VALUE;
    }
    return cuLaunchKernel(function, launch->counts[0], launch->counts[1], launch->counts[2],
                          launch->sides[0], launch->sides[1], launch->sides[2],
                          launch->shared_bytes, launch->stream, parameters, extra);
}

CudaResult cuStreamCreate(CudaStream *stream, unsigned flags)
{
    NEED_CONTEXT();
    if (flags != CUDA_STREAM_NON_BLOCKING || (*stream = calloc(1, sizeof **stream)) == NULL)
        return CUDA_INVALID_VALUE;
    (*stream)->context = current;
    return CUDA_OK;
}

CudaResult cuStreamDestroy_v2(CudaStream stream)
{
    NEED_CONTEXT();
    catch_up(stream, NULL, true);
    free(stream);
    return CUDA_OK;
}

CudaResult cuStreamQuery(CudaStream stream)
{
    NEED_CONTEXT();
    return catch_up(stream, NULL, false);
}

CudaResult cuEventCreate(CudaEvent *event, unsigned flags)
{
    NEED_CONTEXT();
    *event = flags <= (CUDA_EVENT_BLOCKING | CUDA_EVENT_UNTIMED) ? calloc(1, sizeof **event) : NULL;
    return *event != NULL ? CUDA_OK : CUDA_INVALID_VALUE;
}

CudaResult cuEventDestroy_v2(CudaEvent event)
{
    NEED_CONTEXT();
    free(event);
    return CUDA_OK;
}

static void run_record(Work *work)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    work->event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    work->event->records--;
    work->event->passed++;
}

/* As on a GPU, an idle stream passes an event at once. */
CudaResult cuEventRecord(CudaEvent event, CudaStream stream)
{
    NEED_CONTEXT();
    if (event->records > 0 && event->stream != stream)
        catch_up(event->stream, event, true);
    bool is_idle = stream->first == NULL;
    event->stream = stream;
    event->records++;
    put_off(stream, (Work){.run = run_record, .event = event});
    return is_idle ? catch_up(stream, NULL, true) : CUDA_OK;
}

static void run_other_stream(Work *work)
{
    while (work->event->passed < work->value && current->fault == CUDA_OK)
        run_next(work->other);
}

CudaResult cuStreamWaitEvent(CudaStream stream, CudaEvent event, unsigned flags)
{
    NEED_CONTEXT();
    Work work = {.run = run_other_stream,
                 .value = event->passed + event->records,
                 .event = event,
                 .other = event->stream};
    return flags == 0 ? put_off(stream, work) : CUDA_INVALID_VALUE;
}

CudaResult cuEventQuery(CudaEvent event)
{
    NEED_CONTEXT();
    return catch_up(event->stream, event, false);
}

CudaResult cuEventSynchronize(CudaEvent event)
{
    NEED_CONTEXT();
    return catch_up(event->stream, event, true);
}

CudaResult cuEventElapsedTime(float *milliseconds, CudaEvent start, CudaEvent end)
{
    NEED_CONTEXT();
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return start->records + end->records == 0 ? CUDA_OK : CUDA_NOT_READY;
}
