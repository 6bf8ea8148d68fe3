/* The program's modes. Each returns the exit status. */
#ifndef MODES_H
#define MODES_H

#include <stdbool.h>
#include <stdint.h>

#include "device.h"
#include "measure.h"
#include "workload.h"

/* A workload or probe that takes longer than this is taken to have hung. */
enum { TIMEOUT_SECONDS = 180 };

typedef struct {
    const Workload *const *workloads; /* ends with NULL */
    cl_device_type type;
    double scale;
    Effort effort;
} Suite;

/* suite.c */
int run_suite(const Suite *suite);

/* latency.c: runs the probes, each in a new process. */
int run_latency(cl_device_type type);
int run_probe(cl_device_type type, bool cold, uint64_t nonce, double main_entered_ms);

/* peak.c: prints the limits of the machine, without OpenCL. */
int run_peak(void);

#endif
