/* Times and verifies one workload. */
#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "job.h"
#include "system.h"

/* Timed runs go on until both MIN_RUNS and TIMING_MS are reached. */
enum { WARM_UP_MS = 60, TIMING_MS = 250, MIN_RUNS = 5, MAX_RUNS = 101 };

typedef struct {
    double build_ms, cold_ms, min_ms, median_ms;
    unsigned runs;
} Timing;

static const char *find_source(const char *name)
{
    for (const KernelSource *source = kernel_sources; source->name; source++)
        if (strcmp(source->name, name) == 0)
            return source->text;
    die("kernels/%s.cl is missing", name);
}

static bool verify(Job *job, const Device *device, const Workload *workload)
{
    if (job_download(job, device))
        workload->check(job);
    return job_ok(job);
}

static bool time_cold(Job *job, const Device *device, const char *source, Timing *timing)
{
    double start = now_ms();
    if (!job_build(job, device, source, fresh_nonce()))
        return false;
    timing->build_ms = now_ms() - start;
    bool ok = job_run(job, device, 1);
    timing->cold_ms = now_ms() - start;
    return ok;
}

static bool time_steady(Job *job, const Device *device, unsigned passes, Effort effort,
                        Timing *timing)
{
    for (double start = now_ms(); effort == TIME_FULLY && now_ms() - start < WARM_UP_MS;)
        if (!job_run(job, device, passes))
            return false;

    double samples[MAX_RUNS], total = 0;
    unsigned runs = 0;
    while ((effort == TIME_FULLY && runs < MIN_RUNS) || (runs < MAX_RUNS && total < TIMING_MS)) {
        double start = now_ms();
        if (!job_run(job, device, passes))
            return false;
        samples[runs] = now_ms() - start;
        total += samples[runs++];
    }
    timing->median_ms = median(samples, runs);
    timing->min_ms = samples[0];
    timing->runs = runs;
    return true;
}

void report_failure(const Workload *workload, const char *reason)
{
    printf("{\"name\": \"%s\", \"ok\": false, \"error\": ", workload->name);
    print_json_string(reason);
    puts("}");
    fflush(stdout);
}

static void print_figures(const Job *job, unsigned passes, const Timing *t)
{
    printf("\"cold_ms\": %.3f, \"build_ms\": %.3f, \"min_ms\": %.4f, \"median_ms\": %.4f, "
           "\"runs\": %u, \"passes\": %u, \"read_bytes\": %.0f, \"written_bytes\": %.0f, "
           "\"flops\": %.0f, ",
           t->cold_ms, t->build_ms, t->min_ms, t->median_ms, t->runs, passes,
           passes * job_bytes(job, false), passes * job_bytes(job, true), passes * job->flops);
}

static void report(const Workload *workload, const Device *device, const Job *job, unsigned passes,
                   const Timing *timing)
{
    printf("{\"name\": \"%s\", \"ok\": true, ", workload->name);
    if (timing->runs > 0)
        print_figures(job, passes, timing);
    fputs("\"device\": ", stdout);
    print_json_string(device->name);
    puts("}");
    fflush(stdout);
}

bool measure(const Device *device, const Workload *workload, double scale, Effort effort)
{
    unsigned repeats = (unsigned)ceil(scale / workload->max_scale);
    unsigned passes = workload->passes * repeats;
    Job job = {0};
    random_reset();
    workload->setup(&job, scale < 1 ? scale : floor(scale / repeats));

    /* Verified again after timing: an implementation may switch to other code once it is hot. */
    Timing timing = {0};
    bool ok = job_upload(&job, device) && job_poison(&job, device) &&
              time_cold(&job, device, find_source(workload->name), &timing) &&
              verify(&job, device, workload) &&
              (effort == VERIFY_ONLY || time_steady(&job, device, passes, effort, &timing)) &&
              (effort == TIME_QUICKLY || (job_poison(&job, device) && job_run(&job, device, 1) &&
                                          verify(&job, device, workload)));
    clFinish(device->queue);

    if (ok)
        report(workload, device, &job, passes, &timing);
    else
        report_failure(workload, job.error);
    job_release(&job);
    return ok;
}

void start_compiler(const Device *device)
{
    static const char source[] = "__kernel void prime(__global int *p) { *p = 1; }";
    Job job = {0};
    job_launch(&job, "prime", RANGE1(1, 1), ARGS(MEM(job_output(&job, sizeof(cl_int)))));
    if (job_upload(&job, device) && job_build(&job, device, source, fresh_nonce()))
        job_run(&job, device, 1);
    job_release(&job);
}
