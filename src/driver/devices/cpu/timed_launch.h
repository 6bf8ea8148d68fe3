/* A launch whose code may still change. */
#ifndef CLEAT_DRIVER_DEVICES_CPU_TIMED_LAUNCH_H
#define CLEAT_DRIVER_DEVICES_CPU_TIMED_LAUNCH_H

#include "driver/devices/cpu/run.h"

/* Runs all tiles, for a command that has a choice. */
void run_best_code(CpuRun *run);

#endif
