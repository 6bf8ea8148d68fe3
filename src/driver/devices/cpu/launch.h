/* Runs kernels. */
#ifndef CLEAT_DRIVER_DEVICES_CPU_LAUNCH_H
#define CLEAT_DRIVER_DEVICES_CPU_LAUNCH_H

#include "driver/devices/cpu/run.h"

/* Returns CL_COMPLETE, or refuses if there is not enough memory. */
cl_int cpu_launch(const Device *device, Launch *command, Event *event);

#endif
