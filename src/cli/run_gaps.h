/* Finds where the stand-in of `cleat run --mimic` falls short of its model. */
#ifndef CLEAT_CLI_RUN_GAPS_H
#define CLEAT_CLI_RUN_GAPS_H

#include "cli/run_choice.h"

/* With CLEAT_MIMIC set: asks the driver what it has become, and warns of each difference. */
void warn_of_gaps(const Candidate *model);

#endif
