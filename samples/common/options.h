/* The samples' command line. */
#ifndef SAMPLES_COMMON_OPTIONS_H
#define SAMPLES_COMMON_OPTIONS_H

#include "common/sample.h"

/* Ends the program after --help or a mistake. */
Options parse_options(const About *about, int argc, char **argv);

#endif
