/* Answers a request from the cache if it can, and from a compiler if it must. Any thread may ask.
 */
#ifndef CLEAT_COMPILE_CLIENT_COMPILE_H
#define CLEAT_COMPILE_CLIENT_COMPILE_H

#include "abi/message.h"
#include "compile_client/compiler_pool.h"

typedef struct Outcome {
    Reply reply; /* a failure to reach the compiler is a failed reply, with the cause in its log */
    Text path;   /* of loadable code: a file that starts with the output; empty if there is none */
    Text storage;
    bool lacked_memory; /* it failed because this process ran out */
} Outcome;

typedef enum CacheUse { USE_CACHE, BYPASS_CACHE, ONLY_CACHE } CacheUse;

/* Supplies the request's directory. Returns reply.succeeded. Free the outcome either way. */
bool compile(const Request *request, CacheUse cache_use, Outcome *outcome);

void outcome_free(Outcome *outcome);

/* A request on its way. Only compile.c looks inside. */
typedef struct PendingRequest {
    Request request;
    Digest key;
    bool uses_cache;
    Outcome *outcome;
    CompilerSlot *slot; /* NULL unless a compiler has the request */
    uint64_t start;
} PendingRequest;

/* `compile` with USE_CACHE, in steps. Any thread may take the last, which must come. The one in the
 * middle waits for at most that long, and says whether the last need not wait. */
void compile_begin(const Request *request, Outcome *outcome, PendingRequest *pending);
bool compile_has_answer(const PendingRequest *pending, int milliseconds);
bool compile_end(PendingRequest *pending);

/* `compile` with USE_CACHE, for work that the application has not asked for. It leaves no compiler
 * running where the application's own builds have left none. */
bool compile_in_background(const Request *request, Outcome *outcome);

/* A few bytes that the cache keeps about a code request. Reading is false if there are none. */
void compile_write_note(const Request *request, Bytes note);
bool compile_read_note(const Request *request, Text *note);

#endif
