/* Times and verifies one workload. */
#ifndef MEASURE_H
#define MEASURE_H

#include "device.h"
#include "workload.h"

/* A quick timing has no warm-up, and may rest on one run. */
typedef enum { VERIFY_ONLY, TIME_QUICKLY, TIME_FULLY } Effort;

/* Prints the workload's JSON line and returns whether it passed. */
bool measure(const Device *device, const Workload *workload, double scale, Effort effort);

void report_failure(const Workload *workload, const char *reason);

/* Builds and runs a throwaway program, so that no workload pays for starting the compiler. */
void start_compiler(const Device *device);

#endif
