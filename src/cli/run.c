/* `cleat run`: starts a program with the OpenCL loader pointed at one driver. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/installation.h"

/* The shell's statuses for a program that could not be started. */
enum { STATUS_CANNOT_EXECUTE = 126, STATUS_NOT_FOUND = 127 };

/* ocl-icd takes a library in OCL_ICD_VENDORS. The Khronos loader finds no folder there, so it
 * loads only OCL_ICD_FILENAMES. */
static void expose_only(const char *library)
{
    setenv("OCL_ICD_VENDORS", library, 1);
    setenv("OCL_ICD_FILENAMES", library, 1);
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
}

static int expose_cleat(void)
{
    char *library = installation_path("libcleat.so");
    int status = STATUS_FINE;
    if (access(library, R_OK) == 0)
        expose_only(library);
    else
        status = command_fail(&command_run, STATUS_USAGE, "cannot read Cleat's driver %s: %s",
                              library, strerror(errno));
    free(library);
    return status;
}

static int run(int argc, char **argv)
{
    static const struct option options[] = {{0}};
    int option = getopt_long(argc, argv, "+:", options, NULL);
    if (option != -1)
        return command_bad_option(&command_run, option, argv);
    if (optind == argc)
        return command_misused(&command_run, "name the program to run");

    int status = expose_cleat();
    if (status != STATUS_FINE)
        return status;
    execvp(argv[optind], argv + optind);
    return command_fail(&command_run, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE,
                        "cannot run %s: %s", argv[optind], strerror(errno));
}

const Command command_run = {
    .name = "run",
    .arguments = "-- PROGRAM [ARG...]",
    .summary = "Run an unchanged program on Cleat",
    .help = "The exit status is the program's.\n"
            "\n"
            "Examples:\n"
            "  cleat run -- clinfo -l\n",
    .run = run,
};
