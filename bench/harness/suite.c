/* Runs the workloads in a child process. If the implementation crashes or hangs, that workload
 * is reported as failed and a new child carries on with the next. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"
#include "modes.h"
#include "system.h"

/* Shared between the parent and its child. */
typedef struct {
    const Workload *const *next;
    size_t failures;
    bool device_opened;
} Progress;

static _Noreturn void work(Progress *progress, const Suite *suite)
{
    alarm(TIMEOUT_SECONDS);
    Device device = device_find(suite->type);
    device_open(&device);
    progress->device_opened = true;
    start_compiler(&device);
    for (; *progress->next; progress->next++) {
        alarm(TIMEOUT_SECONDS);
        progress->failures += !measure(&device, *progress->next, suite->scale, suite->effort);
    }
    device_close(&device);
    exit(0);
}

static const char *describe_death(int status)
{
    if (!WIFSIGNALED(status))
        return "the process exited";
    return WTERMSIG(status) == SIGALRM ? "timed out" : strsignal(WTERMSIG(status));
}

int run_suite(const Suite *suite)
{
    Progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        die("mmap failed");
    *progress = (Progress){.next = suite->workloads};

    while (*progress->next) {
        pid_t child = start_child();
        if (child == 0)
            work(progress, suite);
        int status;
        if (waitpid(child, &status, 0) < 0)
            die("waitpid failed");
        if (!progress->device_opened)
            die("cannot open the device: %s", describe_death(status));
        if (*progress->next) {
            report_failure(*progress->next++, describe_death(status));
            progress->failures++;
        } else if (status != 0) {
            fprintf(stderr, "yardstick: during shutdown: %s\n", describe_death(status));
        }
    }
    return progress->failures > 0;
}
