/* The start of a launch whose full code is still being compiled. */
#ifndef CLEAT_DRIVER_DEVICES_CPU_QUICK_LAUNCH_H
#define CLEAT_DRIVER_DEVICES_CPU_QUICK_LAUNCH_H

#include "driver/devices/cpu/run.h"

/* Runs the run's quick code until there is better. Returns the plan for what is left, with the run
 * set up for that and the best code. It has no steps if the launch is over, or has failed. */
LoopPlan run_quick_code(CpuRun *run);

#endif
