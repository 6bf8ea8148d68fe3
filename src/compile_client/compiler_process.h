/* One cleat-compiler process and the socket to it. */
#ifndef CLEAT_COMPILE_CLIENT_COMPILER_PROCESS_H
#define CLEAT_COMPILE_CLIENT_COMPILER_PROCESS_H

#include "base/wire.h"
#include "os/file.h"
#include "os/process.h"

/* A descriptor and its file. An application that closes every descriptor may reuse the number. */
typedef struct OwnedFile {
    int descriptor;
    FileStatus status;
} OwnedFile;

/* A zeroed process is not running. */
typedef struct CompilerProcess {
    ProcessId id;
    OwnedFile socket;
    OwnedFile output; /* collects what it prints */
    unsigned served;  /* requests */
    int64_t asked_at; /* in milliseconds */
} CompilerProcess;

/* CLEAT_COMPILER, or the cleat-compiler beside this library. */
const char *compiler_path(void);

/* On failure `log` gets the cause. */
bool compiler_process_start(CompilerProcess *process, Text *log);

/* Whether it is running and waits for a request. */
bool compiler_process_is_ready(const CompilerProcess *process);

/* Sends a request, and waits for its reply. Each returns 0, or an errno value for
 * compiler_process_abandon. */
int compiler_process_send(CompilerProcess *process, Bytes request);
int compiler_process_receive(CompilerProcess *process, Text *reply);

/* Between those two: waits for at most that long, and says whether the second need not wait. */
bool compiler_process_has_answered(const CompilerProcess *process, int milliseconds);

/* Ends the process after a failed exchange, and says in `log` what became of it. */
void compiler_process_abandon(CompilerProcess *process, int error, Text *log);

void compiler_process_stop(CompilerProcess *process);

/* For a forked child: lets go of a process that belongs to the parent. */
void compiler_process_forget(CompilerProcess *process);

#endif
