/* The harness's view of a job: the record that a workload's setup function leaves. */
#ifndef JOB_H
#define JOB_H

#include "device.h"
#include "workload.h"

enum { MAX_BUFFERS = 8, MAX_LAUNCHES = 4, MAX_ARGS = 12 };

typedef struct {
    enum { BUFFER_INPUT, BUFFER_OUTPUT, BUFFER_IMAGE } kind;
    void *host;
    size_t bytes;
    size_t width, height; /* images only */
    cl_mem mem;
} Buffer;

typedef struct {
    const char *name;
    Range range;
    Arg args[MAX_ARGS];
    unsigned arg_count;
    cl_kernel kernel;
} Launch;

struct Job {
    Buffer buffers[MAX_BUFFERS];
    Launch launches[MAX_LAUNCHES];
    unsigned buffer_count, launch_count;
    double flops; /* in one pass */
    cl_program program;
    char error[256]; /* empty while all is well */
};

bool job_ok(const Job *job);

/* The size of all the outputs, or of all the inputs: the least traffic of one pass. */
double job_bytes(const Job *job, bool outputs);

void job_release(Job *job);

/* execute.c: each step returns false, with the reason in job->error, if it fails. */
bool job_upload(Job *job, const Device *device);
bool job_build(Job *job, const Device *device, const char *source, uint64_t nonce);
bool job_poison(Job *job, const Device *device);
bool job_run(Job *job, const Device *device, unsigned passes);
bool job_download(Job *job, const Device *device);

#endif
