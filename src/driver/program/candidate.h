/* The machine code of one variant of a kernel: from the compiler or the cache, into the device. */
#ifndef CLEAT_DRIVER_PROGRAM_CANDIDATE_H
#define CLEAT_DRIVER_PROGRAM_CANDIDATE_H

#include "compile_client/compile.h"
#include "driver/program/build.h"

/* It does not change once launches can see it. */
typedef struct CodeCandidate {
    struct CodeCandidate *older;       /* of the same choice */
    const struct CodeCandidate *rival; /* against which it is timed, or NULL */
    LoadedCode *code;
    uint64_t compile_time; /* in nanoseconds, even if that was in another process */
    Variant variant;
} CodeCandidate;

/* The request points into the build. */
Request candidate_request(const Build *build, const char *kernel, const Variant *variant);

/* Both return NULL on failure, with the cause in `reason`. That is marked failed if the host's
 * memory ran out. */
CodeCandidate *candidate_load(const Build *build, const Variant *variant, const Outcome *outcome,
                              Text *reason);
CodeCandidate *candidate_make(const Build *build, const char *kernel, const Variant *variant,
                              Text *reason);

/* NULL unless the cache has it. */
CodeCandidate *candidate_from_cache(const Build *build, const char *kernel, const Variant *variant);

/* Accepts NULL. */
void candidate_free(const Build *build, CodeCandidate *candidate);

static inline bool candidate_is_quick(const CodeCandidate *candidate)
{
    return (candidate->variant.flags & VARIANT_QUICK) != 0;
}

#endif
