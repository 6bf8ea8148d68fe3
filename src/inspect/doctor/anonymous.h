/* Takes user names, host names and UUIDs out of a report that is going to be published. */
#ifndef CLEAT_INSPECT_DOCTOR_ANONYMOUS_H
#define CLEAT_INSPECT_DOCTOR_ANONYMOUS_H

#include <jansson.h>

#include "inspect/model/report.h"

/* Rewrites every string in `document`. The names are those of this machine and its user, and those
 * that the prompts and home folders in `document` and in the report's pasted lines give away. */
void make_anonymous(json_t *document, const Report *report);

#endif
