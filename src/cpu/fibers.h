/* Cooperative fibers, by which the sub-groups of one work-group make independent progress. */
#ifndef CLEAT_CPU_FIBERS_H
#define CLEAT_CPU_FIBERS_H

#include "abi/service.h"

/* Serve SERVICE_RUN_FIBERS and SERVICE_YIELD. */
void fibers_run(const FiberCall *call);
void fibers_yield(void);

#endif
