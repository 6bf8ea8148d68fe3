/* The compiler processes of this application: none until the first is needed, and more only while
 * several threads build at once. */
#ifndef CLEAT_COMPILE_CLIENT_COMPILER_POOL_H
#define CLEAT_COMPILE_CLIENT_COMPILER_POOL_H

#include "base/digest.h"

typedef struct CompilerSlot CompilerSlot;

/* Waits until a compiler is free and no other thread is doing the same `job`. If it had to wait,
 * the job's result may be in the cache by now. */
CompilerSlot *compiler_pool_enter(Digest job, bool is_background, bool *waited);

/* The most compilers that run at once. */
unsigned compiler_pool_size(void);

/* The first starts the slot's compiler if need be. If either fails, `log` gets the cause, or is
 * marked failed if memory ran out. */
bool compiler_pool_send(CompilerSlot *slot, Bytes request, Text *log);
bool compiler_pool_receive(CompilerSlot *slot, Text *reply, Text *log);

/* Between those two: waits for at most that long, and says whether the second need not wait. */
bool compiler_pool_has_answer(const CompilerSlot *slot, int milliseconds);

/* Whether a compiler is running and idle. Starts more, without waiting, until `wanted` are. */
bool compiler_pool_has_spare(unsigned wanted);

/* Ends a compiler that can no longer be trusted. */
void compiler_pool_discard(CompilerSlot *slot);

void compiler_pool_leave(CompilerSlot *slot);

/* Ends the compilers that are idle, and the others when they become so. None stays again until a
 * job comes that is not in the background. */
void compiler_pool_unload(void);

#endif
