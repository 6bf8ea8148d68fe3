/* A compiler that stands between the driver and the real one, so that a test can see and steer the
 * driver's choices. Asked for kernel K, it gives the code of another kernel of the program, if that
 * has one by such a name:
 *
 *     K_quick         for quick code
 *     K_N             for strategy N; and K's own code then lists 1 and 2 as its alternatives
 *     K_facts         for code that assumes the value of an integer argument
 *
 * The rest is through files in CLEAT_STAND_IN_FOLDER. */
#ifndef CLEAT_TESTS_DRIVER_PROGRAM_STAND_IN_H
#define CLEAT_TESTS_DRIVER_PROGRAM_STAND_IN_H

#include "support/workbench.h"

#define STAND_IN_LOG "log"     /* gets a word for each code request, as it arrives */
#define STAND_IN_GATE "gate"   /* while it exists, all code but quick code is held back */
#define STAND_IN_FAULT "fault" /* while it exists, all code but quick code fails */

/* A queue without profiling, on a sub-device of one thread or on the whole device. */
typedef struct Rig {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_uint device_references;
} Rig;

/* In a test that has stand_in_clock.c, the time that the driver sees. Kernels may add to it. */
extern atomic_uint stand_in_microseconds;

/* Empties the cache and the log, and opens the gate. For cmocka_unit_test_setup. */
int stand_in_reset(void **state);

void stand_in_set(const char *file, bool exists);

/* The requests since the last call. Each is a space, then "quick" or its strategy, then "=" and
 * the value of each fact, then "!" if its buffers may overlap. The result lasts until the next. */
const char *stand_in_requests(void);

/* The kernel is `k`. With 0 threads it has all. */
Rig rig_open(const char *source, const char *options, cl_uint threads);
void rig_close(const Rig *rig);

/* Waits until nothing is being compiled for the rig: such work holds its device. */
void rig_settle(const Rig *rig);

/* Launches a range of one dimension, and waits for it. */
void rig_run(const Rig *rig, size_t global, size_t local);

#endif
