/* Asks for a kernel's machine code, and loads it. */
#include "driver/program/candidate.h"

Request candidate_request(const Build *build, const char *kernel, const Variant *variant)
{
    return (Request){
        .kind = REQUEST_CODE,
        .target = build->device->capabilities.target,
        .flags = build->binary.flags,
        .inputs = {(Bytes *)&build->binary.bitcode, 1, 1},
        .kernel = kernel,
        .variant = *variant,
        .form = CODE_LOADABLE,
    };
}

CodeCandidate *candidate_load(const Build *build, const Variant *variant, const Outcome *outcome,
                              Text *reason)
{
    const Reply *reply = &outcome->reply;
    if (!reply->succeeded) {
        text_add_bytes(reason, reply->log.data, reply->log.length);
        reason->failed |= outcome->lacked_memory;
        return NULL;
    }
    CodeCandidate *candidate = malloc(sizeof *candidate);
    if (candidate == NULL) {
        reason->failed = true;
        return NULL;
    }
    *candidate = (CodeCandidate){.compile_time = reply->time, .variant = *variant};
    candidate->code = build->device->hooks->load_code(
        build->device, outcome->path.data, reply->output.data, reply->output.length, reason);
    if (candidate->code != NULL)
        return candidate;
    free(candidate);
    return NULL;
}

CodeCandidate *candidate_make(const Build *build, const char *kernel, const Variant *variant,
                              Text *reason)
{
    Request request = candidate_request(build, kernel, variant);
    Outcome outcome;
    compile(&request, USE_CACHE, &outcome);
    CodeCandidate *candidate = candidate_load(build, variant, &outcome, reason);
    outcome_free(&outcome);
    return candidate;
}

CodeCandidate *candidate_from_cache(const Build *build, const char *kernel, const Variant *variant)
{
    Request request = candidate_request(build, kernel, variant);
    Outcome outcome;
    Text reason = {0};
    CodeCandidate *candidate = compile(&request, ONLY_CACHE, &outcome)
                                   ? candidate_load(build, variant, &outcome, &reason)
                                   : NULL;
    text_free(&reason);
    outcome_free(&outcome);
    return candidate;
}

void candidate_free(const Build *build, CodeCandidate *candidate)
{
    if (candidate != NULL)
        build->device->hooks->unload_code(build->device, candidate->code);
    free(candidate);
}
