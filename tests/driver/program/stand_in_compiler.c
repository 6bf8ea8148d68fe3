/* The compiler that stand_in.h describes. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "abi/launch.h"
#include "compile_client/compile.h"
#include "driver/program/stand_in.h"
#include "os/shared_library.h"
#include "os/socket.h"

static void log_request(const Variant *variant)
{
    FILE *log = fopen(STAND_IN_LOG, "a");
    if (log == NULL)
        _Exit(1);
    if (variant->flags & VARIANT_QUICK)
        fputs(" quick", log);
    else
        fprintf(log, " %u", variant->strategy);
    for (uint32_t index = 0; index < variant->fact_count; index++)
        fprintf(log, "=%u", variant->facts[index].value);
    fputs(variant->flags & VARIANT_DISTINCT_BUFFERS ? "" : "!", log);
    fclose(log);
}

static bool compile_as(Request request, const char *suffix, Outcome *outcome)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s", request.kernel, suffix);
    request.kernel = name;
    request.variant.strategy = 0;
    if (compile(&request, BYPASS_CACHE, outcome))
        return true;
    outcome_free(outcome);
    return false;
}

static void set_alternatives(Bytes image, bool has_some)
{
    int descriptor = -1;
    void *library = shared_library_open_image(image, &descriptor);
    CpuCode code = *(const CpuCode *)shared_library_symbol(library, CPU_CODE_SYMBOL);
    void *place = memmem(image.data, image.length, &code, sizeof code);
    for (size_t index = 0; index < CPU_ALTERNATIVES; index++)
        code.alternatives[index] = has_some && index < 2 ? index + 1 : 0;
    memcpy(place, &code, sizeof code);
    shared_library_close(library);
}

static void make_code(const Request *request, Outcome *outcome)
{
    const Variant *variant = &request->variant;
    bool is_quick = variant->flags & VARIANT_QUICK;
    log_request(variant);
    while (!is_quick && access(STAND_IN_GATE, F_OK) == 0) {
        if (socket_wait(COMPILER_SOCKET, 1) != EAGAIN)
            _Exit(0);
    }
    if (!is_quick && access(STAND_IN_FAULT, F_OK) == 0)
        _Exit(1);

    char strategy[16];
    snprintf(strategy, sizeof strategy, "%u", variant->strategy);
    bool is_own = !(is_quick && compile_as(*request, "quick", outcome)) &&
                  !(variant->fact_count > 0 && compile_as(*request, "facts", outcome)) &&
                  !(variant->strategy != 0 && compile_as(*request, strategy, outcome));
    bool has_alternatives = is_own && compile_as(*request, "1", outcome);
    if (has_alternatives)
        outcome_free(outcome);
    if (!is_own || compile(request, BYPASS_CACHE, outcome))
        set_alternatives(outcome->reply.output, has_alternatives);
}

int main(void)
{
    const char *real = getenv("CLEAT_REAL_COMPILER");
    const char *folder = getenv("CLEAT_STAND_IN_FOLDER");
    if (real == NULL || folder == NULL || chdir(folder) != 0 ||
        setenv("CLEAT_COMPILER", real, 1) != 0)
        return 1;
    Text message = {0};
    Request request;
    while (message_receive(COMPILER_SOCKET, &message) == 0 &&
           request_decode(text_bytes(&message), &request)) {
        Outcome outcome;
        Text answer = {0};
        if (request.kind == REQUEST_CODE)
            make_code(&request, &outcome);
        else
            compile(&request, BYPASS_CACHE, &outcome);
        reply_encode(&outcome.reply, &answer);
        message_send(COMPILER_SOCKET, text_bytes(&answer));
        text_free(&answer);
        outcome_free(&outcome);
        request_free(&request);
    }
    text_free(&message);
    return 0;
}
