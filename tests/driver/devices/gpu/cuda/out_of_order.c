/* Commands of an out-of-order queue run side by side, but for those that wait for each other. */
#include <stdlib.h>

#include "rig.h"

enum {
    UNTIMED = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    TIMED = UNTIMED | CL_QUEUE_PROFILING_ENABLE
};

static cl_ulong time_of(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    assert_ok(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL));
    return time;
}

/* On a real GPU, two kernels that each wait for the other, for some seconds at most. */
static void meet(cl_command_queue queue, cl_mem buffer, cl_event after, cl_event events[2])
{
    static const char source[] = "kernel void k(volatile global int *words) {\n"
                                 "    atomic_inc(words);\n"
                                 "    for (int i = 0; i < 1 << 23 && words[0] % 2 != 0; i++) {}\n"
                                 "    atomic_add(words + 1, words[0] % 2 == 0);\n"
                                 "}\n";
    cl_kernel kernel = build_kernel(source, NULL);
    set_argument(kernel, 0, buffer);
    for (int index = 0; index < 2; index++)
        assert_ok(clEnqueueTask(queue, kernel, 1, &after, &events[index]));
    assert_ok(clFinish(queue));
    assert_words(fixture.queue, buffer, 0, 2, 2);
    clReleaseKernel(kernel);
}

/* The stand-in puts work off, so there the second starts first unless it shares the stream. */
static void commands_that_follow_the_same_one_overlap(void **state)
{
    (void)state;
    cl_command_queue queue = make_queue(TIMED);
    cl_mem buffers[] = {make_buffer(64, NULL), make_buffer(64, NULL)};
    cl_event first = NULL;
    cl_event events[2];
    enqueue_add(queue, buffers[0], 16, 0, NULL, &first);
    if (getenv("TEST_DEVICE") != NULL) {
        meet(queue, buffers[0], first, events);
    } else {
        enqueue_add(queue, buffers[0], 16, 1, first, &events[0]);
        enqueue_add(queue, buffers[1], 16, 1, NULL, &events[1]);
        assert_ok(clFinish(queue));
        assert_true(time_of(events[1], CL_PROFILING_COMMAND_START) <
                    time_of(events[0], CL_PROFILING_COMMAND_END));
    }
    for (int index = 0; index < 2; index++) {
        clReleaseEvent(events[index]);
        clReleaseMemObject(buffers[index]);
    }
    clReleaseEvent(first);
    clReleaseCommandQueue(queue);
}

enum { BUFFERS = 12, WORDS = 1 << 14, COMMANDS = 600, MOST_WAITS = 6 };

typedef struct Model {
    cl_command_queue queue;
    cl_mem buffers[BUFFERS];
    cl_uint values[BUFFERS];
    cl_event last_uses[BUFFERS]; /* NULL after a barrier */
    cl_event events[COMMANDS];
    cl_event waits[COMMANDS][MOST_WAITS];
    cl_uint wait_counts[COMMANDS];
    unsigned seed;
} Model;

static size_t use_buffer(Model *model, size_t command)
{
    size_t buffer = (size_t)rand_r(&model->seed) % BUFFERS;
    if (model->last_uses[buffer] != NULL)
        model->waits[command][model->wait_counts[command]++] = model->last_uses[buffer];
    return buffer;
}

/* An addition, a copy, a marker for several buffers, or a barrier for all. */
static void enqueue_any(Model *model, size_t command)
{
    cl_event *event = &model->events[command];
    int kind = rand_r(&model->seed) % 32;
    size_t used[MOST_WAITS];
    static const size_t rare_counts[] = {0, MOST_WAITS, MOST_WAITS};
    size_t count = kind < 3 ? rare_counts[kind] : 2 - (size_t)kind % 2;
    for (size_t index = 0; index < count; index++)
        used[index] = use_buffer(model, command);
    cl_uint wait_count = model->wait_counts[command];
    const cl_event *waits = wait_count > 0 ? model->waits[command] : NULL;
    if (count == 0) {
        assert_ok(clEnqueueBarrierWithWaitList(model->queue, 0, NULL, event));
        for (size_t buffer = 0; buffer < BUFFERS; buffer++)
            model->last_uses[buffer] = NULL;
    } else if (count == 1) {
        enqueue_add(model->queue, model->buffers[used[0]], WORDS, (cl_uint)command,
                    waits != NULL ? waits[0] : NULL, event);
        model->values[used[0]] += (cl_uint)command;
    } else if (count == 2 && used[0] != used[1]) {
        assert_ok(clEnqueueCopyBuffer(model->queue, model->buffers[used[0]],
                                      model->buffers[used[1]], 0, 0, WORDS * sizeof(cl_uint),
                                      wait_count, waits, event));
        model->values[used[1]] = model->values[used[0]];
    } else {
        assert_ok(clEnqueueMarkerWithWaitList(model->queue, wait_count, waits, event));
    }
    for (size_t index = 0; index < count; index++)
        model->last_uses[used[index]] = *event;
}

static void check_order_of_times(const Model *model)
{
    for (size_t command = 0; command < COMMANDS; command++)
        for (cl_uint wait = 0; wait < model->wait_counts[command]; wait++)
            assert_true(time_of(model->waits[command][wait], CL_PROFILING_COMMAND_END) <=
                        time_of(model->events[command], CL_PROFILING_COMMAND_START));
}

/* Reading on another queue shows that a command had run when its event completed. */
static void waits_and_barriers_hold(void **state)
{
    (void)state;
    static Model model;
    for (unsigned seed = 0; seed < 4; seed++) {
        model = (Model){.queue = make_queue(seed % 2 == 0 ? TIMED : UNTIMED), .seed = seed};
        for (size_t buffer = 0; buffer < BUFFERS; buffer++)
            model.buffers[buffer] = make_buffer(WORDS * sizeof(cl_uint), NULL);
        for (size_t command = 0; command < COMMANDS; command++) {
            enqueue_any(&model, command);
            size_t buffer = command % BUFFERS;
            if (command % 47 == 0 && model.last_uses[buffer] != NULL) {
                assert_ok(clWaitForEvents(1, &model.last_uses[buffer]));
                assert_words(fixture.queue, model.buffers[buffer], 0, WORDS, model.values[buffer]);
            }
        }
        assert_ok(clFinish(model.queue));
        for (size_t buffer = 0; buffer < BUFFERS; buffer++) {
            assert_words(fixture.queue, model.buffers[buffer], 0, WORDS, model.values[buffer]);
            clReleaseMemObject(model.buffers[buffer]);
        }
        if (seed % 2 == 0)
            check_order_of_times(&model);
        for (size_t command = 0; command < COMMANDS; command++)
            clReleaseEvent(model.events[command]);
        clReleaseCommandQueue(model.queue);
    }
}

static void finishing_waits_for_commands_without_events(void **state)
{
    (void)state;
    cl_command_queue queue = make_queue(UNTIMED);
    cl_mem buffers[BUFFERS];
    for (size_t buffer = 0; buffer < BUFFERS; buffer++)
        buffers[buffer] = make_buffer(WORDS * sizeof(cl_uint), NULL);
    for (cl_uint round = 1; round <= 3; round++) {
        for (size_t buffer = 0; buffer < BUFFERS; buffer++)
            enqueue_add(queue, buffers[buffer], WORDS, 1, NULL, NULL);
        assert_ok(clFinish(queue));
        for (size_t buffer = 0; buffer < BUFFERS; buffer++)
            assert_words(fixture.queue, buffers[buffer], 0, WORDS, round);
    }
    for (size_t buffer = 0; buffer < BUFFERS; buffer++)
        clReleaseMemObject(buffers[buffer]);
    clReleaseCommandQueue(queue);
}

/* Its later commands go in order and without fences, behind some that overtook. */
static void a_long_burst_ends_whole(void **state)
{
    (void)state;
    enum { COUNT = 300 };
    static cl_mem buffers[COUNT];
    cl_command_queue queue = make_queue(UNTIMED);
    for (size_t buffer = 0; buffer < COUNT; buffer++)
        buffers[buffer] = make_buffer(64, NULL);
    for (int round = 0; round < 3; round++) {
        for (size_t buffer = 0; buffer < COUNT; buffer++)
            enqueue_add(queue, buffers[buffer], 16, 1, NULL, NULL);
        assert_ok(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    }
    assert_ok(clFinish(queue));
    for (size_t buffer = 0; buffer < COUNT; buffer++) {
        assert_words(fixture.queue, buffers[buffer], 0, 16, 3);
        clReleaseMemObject(buffers[buffer]);
    }
    clReleaseCommandQueue(queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_that_follow_the_same_one_overlap),
        cmocka_unit_test(waits_and_barriers_hold),
        cmocka_unit_test(a_long_burst_ends_whole),
        cmocka_unit_test(finishing_waits_for_commands_without_events),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
