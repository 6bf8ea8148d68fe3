/* Command line. Exits with 0 if everything passed, 1 if something failed, 2 if it could not run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "modes.h"
#include "system.h"
#include "workload.h"

enum { MAX_SCALE = 4096 };

static const char usage[] =
    "usage: yardstick [--device cpu|gpu] [--set main|extra|hard] [--only NAME] [--scale N|1/N]\n"
    "                 [--verify | --quick | --list | --latency | --peak]";

static const struct {
    const char *name;
    const Workload *const *workloads;
} sets[] = {{"main", main_workloads}, {"extra", extra_workloads}, {"hard", hard_workloads}};

enum { SET_COUNT = sizeof sets / sizeof *sets };

typedef struct {
    enum { SUITE, LIST, HELP, LATENCY, PEAK, COLD_PROBE, WARM_PROBE } mode;
    Suite suite;
    uint64_t nonce;
} Options;

static cl_device_type parse_device(const char *text)
{
    if (strcmp(text, "cpu") == 0)
        return CL_DEVICE_TYPE_CPU;
    if (strcmp(text, "gpu") == 0)
        return CL_DEVICE_TYPE_GPU;
    die("--device takes cpu or gpu");
}

static double parse_scale(const char *text)
{
    char *end;
    bool is_fraction = strncmp(text, "1/", 2) == 0;
    long scale = strtol(is_fraction ? text + 2 : text, &end, 10);
    if (*end || scale < 1 || scale > MAX_SCALE)
        die("--scale takes a whole number from 1 to %d, or 1/ and such a number", MAX_SCALE);
    return is_fraction ? 1.0 / scale : scale;
}

static const Workload *const *find_set(const char *name)
{
    for (size_t set = 0; set < SET_COUNT; set++)
        if (strcmp(sets[set].name, name) == 0)
            return sets[set].workloads;
    die("--set takes main, extra or hard");
}

/* A set that holds just the named workload. */
static const Workload *const *find_workload(const char *name)
{
    static const Workload *only[2];
    for (size_t set = 0; set < SET_COUNT; set++)
        for (const Workload *const *workload = sets[set].workloads; *workload; workload++)
            if (strcmp((*workload)->name, name) == 0)
                only[0] = *workload;
    if (!only[0])
        die("no workload is named %s (see --list)", name);
    return only;
}

static Options parse_options(char **argv)
{
    Options options = {
        .mode = SUITE,
        .suite = {main_workloads, CL_DEVICE_TYPE_CPU, .scale = 1, .effort = TIME_FULLY}};
    for (const char *flag; (flag = *++argv);) {
        if (strcmp(flag, "--list") == 0) {
            options.mode = LIST;
        } else if (strcmp(flag, "--help") == 0) {
            options.mode = HELP;
        } else if (strcmp(flag, "--latency") == 0) {
            options.mode = LATENCY;
        } else if (strcmp(flag, "--peak") == 0) {
            options.mode = PEAK;
        } else if (strcmp(flag, "--device") == 0 && argv[1]) {
            options.suite.type = parse_device(*++argv);
        } else if (strcmp(flag, "--scale") == 0 && argv[1]) {
            options.suite.scale = parse_scale(*++argv);
        } else if (strcmp(flag, "--only") == 0 && argv[1]) {
            options.suite.workloads = find_workload(*++argv);
        } else if (strcmp(flag, "--set") == 0 && argv[1]) {
            options.suite.workloads = find_set(*++argv);
        } else if (strcmp(flag, "--verify") == 0) {
            options.suite.effort = VERIFY_ONLY;
        } else if (strcmp(flag, "--quick") == 0) {
            options.suite.effort = TIME_QUICKLY;
        } else if (strcmp(flag, "--cold-probe") == 0 && argv[1]) { /* internal to --latency */
            options.mode = COLD_PROBE;
            options.nonce = strtoull(*++argv, NULL, 10);
        } else if (strcmp(flag, "--warm-probe") == 0 && argv[1]) { /* likewise */
            options.mode = WARM_PROBE;
            options.nonce = strtoull(*++argv, NULL, 10);
        } else {
            die("unknown or incomplete option %s\n%s", flag, usage);
        }
    }
    return options;
}

int main(int argc, char **argv)
{
    double entered_ms = now_ms();
    if (argc < 1)
        die("%s", usage);
    Options options = parse_options(argv);
    switch (options.mode) {
    case SUITE:
        return run_suite(&options.suite);
    case LATENCY:
        return run_latency(options.suite.type);
    case PEAK:
        return run_peak();
    case COLD_PROBE:
    case WARM_PROBE:
        return run_probe(options.suite.type, options.mode == COLD_PROBE, options.nonce, entered_ms);
    case LIST:
        for (const Workload *const *workload = options.suite.workloads; *workload; workload++)
            puts((*workload)->name);
        break;
    case HELP:
        puts(usage);
        break;
    }
    return 0;
}
