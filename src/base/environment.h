/* The environment. An application may change it at any time outside its calls of OpenCL, which is
 * not safe beside a reader. So Cleat's own threads read a copy. */
#ifndef CLEAT_BASE_ENVIRONMENT_H
#define CLEAT_BASE_ENVIRONMENT_H

/* Brings the copy up to date, unless this thread reads the copy. */
void environment_remember(void);

/* From now on this thread reads the copy, which is empty until one is made. */
void environment_use_copy(void);

/* As NAME=VALUE, and then NULL. */
char *const *environment_entries(void);

/* NULL if it is unset, or if the process has more privileges than its user. */
const char *environment_value(const char *name);

#endif
