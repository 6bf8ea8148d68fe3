/* Keeps the threads of a loop on different cores, without pinning any. When no core looks idle,
 * Linux wakes a worker on its waker's core, and may leave the two there for tens of milliseconds.
 * Only the driver's own threads move. */
#ifndef CLEAT_DRIVER_THREADS_PLACEMENT_H
#define CLEAT_DRIVER_THREADS_PLACEMENT_H

#include "os/core.h"

/* For the thread that opens a loop. Returns its core. */
unsigned placement_note_owner(void);

/* For a worker: leaves these cores, unless it has only just moved. */
void placement_leave(const CoreSet *taken);

/* For a worker that is searching: leaves the core on which another thread last opened a loop. There
 * it would not even see the next one until that was over. */
void placement_avoid_owner(void);

#endif
