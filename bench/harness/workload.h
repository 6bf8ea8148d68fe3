/* Everything a workload uses: it describes buffers and launches, and checks the results.
 * A workload never calls OpenCL itself. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "random.h"
#include "real.h"

typedef struct Job Job;

typedef struct {
    const char *name;   /* the source is kernels/NAME.cl */
    unsigned passes;    /* how often one timed run issues the launches, at scale 1 */
    unsigned max_scale; /* bounds memory use: a larger --scale adds passes instead of data */
    void (*setup)(Job *job, double scale);
    void (*check)(Job *job);
} Workload;

typedef struct {
    const char *name;
    const char *text;
} KernelSource;

/* Sets are kept apart so that a new workload does not move the main set's mean. */
extern const Workload *const main_workloads[];  /* ends with NULL */
extern const Workload *const extra_workloads[]; /* likewise */
extern const Workload *const hard_workloads[];  /* likewise */
extern const KernelSource kernel_sources[];     /* generated; ends with a NULL name */

/* Each of these returns the host copy of a new device object. Inputs are uploaded after setup.
 * Outputs are poisoned before a checked run and downloaded after it. */
void *job_input(Job *job, size_t bytes);
void *job_output(Job *job, size_t bytes);
uint8_t *job_image_rgba8(Job *job, size_t width, size_t height);
float *job_random_floats(Job *job, size_t count, float low, float high);
float *job_random_signed(Job *job, size_t count, float low, float high); /* +-[low, high) */

typedef struct {
    enum { ARG_END, ARG_MEMORY, ARG_LOCAL, ARG_VALUE } kind;
    const void *host;
    size_t size;
    union {
        int32_t i32;
        float f32;
        double f64;
    } value;
} Arg;

#define MEM(pointer) ((Arg){.kind = ARG_MEMORY, .host = (pointer)})
#define LOCAL(bytes) ((Arg){.kind = ARG_LOCAL, .size = (bytes)})
#define I32(x) ((Arg){.kind = ARG_VALUE, .size = 4, .value.i32 = (int32_t)(x)})
#define F32(x) ((Arg){.kind = ARG_VALUE, .size = 4, .value.f32 = (x)})
#define F64(x) ((Arg){.kind = ARG_VALUE, .size = 8, .value.f64 = (x)})
#define ARGS(...) ((const Arg[]){__VA_ARGS__, {.kind = ARG_END}})

typedef struct {
    unsigned dims;
    size_t global[3], local[3];
} Range;

#define RANGE1(x, lx) ((Range){1, {x}, {lx}})
#define RANGE2(x, y, lx, ly) ((Range){2, {x, y}, {lx, ly}})
#define RANGE3(x, y, z, lx, ly, lz) ((Range){3, {x, y, z}, {lx, ly, lz}})

/* Appends a launch to the pass; the global size is rounded up to whole work-groups.
 * Repeating a pass must leave the same outputs. */
void job_launch(Job *job, const char *kernel, Range range, const Arg *args);

/* The single-precision operations in one pass, a multiply-add counting as two. Declared only where
 * arithmetic could be the limit. */
void job_count_flops(Job *job, double flops);

/* The side, a multiple of `step`, of a `dims`-dimensional problem with `scale` times the work. */
size_t scaled_side(size_t base, double scale, unsigned dims, size_t step);

/* Marks the job as failed; the first message is kept. */
void job_fail(Job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
void expect_equal(Job *job, size_t index, int64_t got, int64_t want);
void expect_near(Job *job, size_t index, double got, Real want);

/* Visits every index below n or, if n exceeds limit, both ends and a seeded sample between. */
#define FOR_SAMPLE(i, n, limit)                                                                    \
    for (size_t i##_step = 0, i; (i = sample_index(i##_step, n, limit)) < (size_t)(n); i##_step++)
size_t sample_index(size_t step, size_t n, size_t limit);

#endif
