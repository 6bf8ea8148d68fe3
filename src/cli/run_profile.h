/* Turns a report's device into the profile of core/profile.h. */
#ifndef CLEAT_CLI_RUN_PROFILE_H
#define CLEAT_CLI_RUN_PROFILE_H

#include "cli/run_choice.h"

/* The driver accepts the result, whatever the report held. */
void profile_write(const Candidate *model, Text *profile);

/* With CLEAT_MIMIC set: asks the driver what it has become, and warns of each difference. */
void profile_warn_of_gaps(const Candidate *model);

#endif
