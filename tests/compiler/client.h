/* Talks to a cleat-compiler of the test's own, as the driver would. */
#ifndef CLEAT_TESTS_COMPILER_CLIENT_H
#define CLEAT_TESTS_COMPILER_CLIENT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

#include "abi/message.h"

extern int compiler_socket;
extern pid_t compiler_pid;

/* For cmocka's setup and teardown. Stopping hangs up, and fails unless the exit is clean. */
int start_compiler(void **state);
int stop_compiler(void **state);

/* A request for a 64-bit CPU and OpenCL C 2.0, with one input. */
Request request_for(RequestKind kind, ModuleType product, Bytes input);
Request source_request(ModuleType product, const char *source);

/* These free the request. Replies last until the compiler is stopped. */
void send_request(Request *request);
const Reply *receive_reply(void);
const Reply *ask(Request *request);

/* As ask, but the request must succeed. */
const Reply *get(Request *request);

#endif
