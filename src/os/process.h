/* This process, and the programs that it starts. */
#ifndef CLEAT_OS_PROCESS_H
#define CLEAT_OS_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

typedef int64_t ProcessId;

ProcessId process_id(void);

/* Whether a debugger is attached. */
bool process_is_traced(void);

/* Has the functions called around each fork, where the system has that. Any may be NULL. */
void process_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

typedef struct ProcessOptions {
    char *const *arguments; /* the program's path first, and NULL last */
    char *const *environment;
    int streams[3]; /* become its standard input, output and error; none is one of those now */
} ProcessOptions;

/* Starts a program that inherits no other file and no disposition of signals, may use all cores of
 * this process, and hears nothing from the terminal. Returns 0 or an errno value. */
int process_start(const ProcessOptions *options, ProcessId *id);

typedef struct ProcessEnd {
    bool is_known;      /* false if it had to be killed, or another thread has waited for it */
    const char *signal; /* describes the one that ended it, or is NULL */
    int status;         /* with which it exited otherwise */
} ProcessEnd;

/* Gives the process that long to end by itself, then kills it with whatever it has started. */
ProcessEnd process_stop(ProcessId id, int milliseconds);

#endif
