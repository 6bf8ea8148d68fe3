/* Starts, talks to and ends a compiler process without disturbing the application, which may have
 * closed its standard streams, or any other file. */
#include "compile_client/compiler_process.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "abi/message.h"
#include "base/environment.h"
#include "base/setting.h"
#include "os/clock.h"
#include "os/process.h"
#include "os/shared_library.h"
#include "os/socket.h"
#include "os/synchronization.h"

enum { DEFAULT_TIMEOUT_SECONDS = 1800, EXIT_WAIT_MILLISECONDS = 2000, MAX_OUTPUT_BYTES = 16384 };

static char found_path[PATH_MAX];

static void find_compiler(void)
{
    const char *chosen = setting_text(SETTING_COMPILER);
    const char *own = shared_library_holding(found_path).path;
    char library[PATH_MAX];
    if (chosen != NULL) {
        if (!path_resolve(chosen, found_path))
            snprintf(found_path, sizeof found_path, "%s", chosen);
    } else if (own != NULL && path_resolve(own, library)) {
        snprintf(found_path, sizeof found_path, "%s/cleat-compiler", dirname(library));
    }
}

const char *compiler_path(void)
{
    static Once once;
    run_once(&once, find_compiler);
    return found_path;
}

/* Takes over a new descriptor, and moves it off the standard streams' numbers. */
static OwnedFile own_file(int descriptor)
{
    OwnedFile file = {.descriptor = file_move_past_standard_streams(descriptor)};
    if (file.descriptor < 0 || file_status_of_descriptor(file.descriptor, &file.status) != 0)
        file.descriptor = -1;
    return file;
}

static bool is_still_ours(const OwnedFile *file)
{
    FileStatus status;
    return file->descriptor > STANDARD_ERROR &&
           file_status_of_descriptor(file->descriptor, &status) == 0 &&
           file_statuses_are_of_one_file(&status, &file->status);
}

static void close_owned(const OwnedFile *file)
{
    if (is_still_ours(file))
        file_close(file->descriptor);
}

void compiler_process_forget(CompilerProcess *process)
{
    close_owned(&process->socket);
    close_owned(&process->output);
    *process = (CompilerProcess){0};
}

/* The application's LD_PRELOAD and LD_LIBRARY_PATH are not meant for the compiler, and nothing
 * that the cache's keys omit may change a build. */
static bool is_passed_on(const char *variable)
{
    static const char *const prefixes[] = {
        "PATH=", "TMPDIR=", "TZ=", "CLEAT_", "ASAN_OPTIONS=", "UBSAN_OPTIONS="};
    for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
        if (strncmp(variable, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    }
    return false;
}

static int spawn(CompilerProcess *process, int far_end)
{
    char *environment[64] = {0};
    size_t count = 0;
    for (char *const *variable = environment_entries(); *variable != NULL; variable++) {
        if (is_passed_on(*variable) && count + 1 < COUNT_OF(environment))
            environment[count++] = *variable;
    }

    char *arguments[] = {(char *)compiler_path(), NULL};
    int output = process->output.descriptor;
    ProcessOptions options = {arguments, environment, {output, output, output}};
    options.streams[COMPILER_SOCKET] = far_end;
    return process_start(&options, &process->id);
}

/* 0 means no limit. */
static int timeout_seconds(void)
{
    uint64_t seconds = setting_number(SETTING_COMPILE_TIMEOUT, DEFAULT_TIMEOUT_SECONDS);
    return seconds <= INT_MAX / 1000 ? (int)seconds : 0;
}

static int connect_and_spawn(CompilerProcess *process)
{
    int ends[2];
    int error = socket_create_pair(ends, timeout_seconds());
    if (error != 0)
        return error;
    process->socket = own_file(ends[0]);
    OwnedFile far_end = own_file(ends[1]);
    process->output = own_file(file_open_in_memory("cleat-compiler output"));
    if (process->output.descriptor < 0)
        process->output = own_file(file_open_null());

    error = EMFILE;
    if (process->socket.descriptor >= 0 && far_end.descriptor >= 0 &&
        process->output.descriptor >= 0)
        error = spawn(process, far_end.descriptor);
    close_owned(&far_end);
    return error;
}

bool compiler_process_start(CompilerProcess *process, Text *log)
{
    int error = connect_and_spawn(process);
    if (error != 0) {
        text_format(log, "error: cannot start the compiler %s: %s\n", compiler_path(),
                    strerror(error));
        compiler_process_forget(process);
    }
    return error == 0;
}

bool compiler_process_is_ready(const CompilerProcess *process)
{
    return is_still_ours(&process->socket) && socket_wait(process->socket.descriptor, 0) == EAGAIN;
}

/* Moves what the compiler has printed, or the start of it, to `words`. */
static void take_output(const CompilerProcess *process, Text *words)
{
    int output = process->output.descriptor;
    char first = 0;
    if (!is_still_ours(&process->output) || file_read_at(output, &first, 1, 0) == 0)
        return;
    if (text_reserve(words, MAX_OUTPUT_BYTES)) {
        words->length += file_read_at(output, words->data + words->length, MAX_OUTPUT_BYTES, 0);
        words->data[words->length] = '\0';
    }
    file_resize(output, 0);
}

int compiler_process_send(CompilerProcess *process, Bytes request)
{
    process->asked_at = clock_milliseconds();
    return message_send(process->socket.descriptor, request);
}

/* Until the request's time is up. Negative if there is no limit. */
static int64_t milliseconds_left(const CompilerProcess *process)
{
    int64_t limit = (int64_t)timeout_seconds() * 1000;
    int64_t left = process->asked_at + limit - clock_milliseconds();
    if (limit == 0)
        return -1;
    return left > 0 ? left : 0;
}

bool compiler_process_has_answered(const CompilerProcess *process, int milliseconds)
{
    int64_t left = milliseconds_left(process);
    bool runs_out = left >= 0 && left <= milliseconds;
    return socket_wait(process->socket.descriptor, runs_out ? left : milliseconds) != EAGAIN ||
           runs_out;
}

int compiler_process_receive(CompilerProcess *process, Text *reply)
{
    int socket = process->socket.descriptor;
    int error = socket_wait(socket, milliseconds_left(process));
    if (error == 0)
        error = is_still_ours(&process->socket) ? message_receive(socket, reply) : EBADF;
    if (error != 0)
        return error;

    Text words = {0};
    take_output(process, &words);
    if (setting_is_on(SETTING_DEBUG))
        fputs(text_string(&words), stderr);
    text_free(&words);
    process->served++;
    return 0;
}

void compiler_process_abandon(CompilerProcess *process, int error, Text *log)
{
    ProcessEnd end = process_stop(process->id, error == EPIPE ? EXIT_WAIT_MILLISECONDS : 0);
    if (error == EAGAIN)
        text_format(log, "error: the compiler took over %d s; CLEAT_COMPILE_TIMEOUT sets that\n",
                    timeout_seconds());
    else if (error != EPIPE)
        text_format(log, "error: cannot talk to the compiler: %s\n", strerror(error));
    else if (!end.is_known)
        text_add(log, "error: the compiler crashed\n");
    else if (end.signal != NULL)
        text_format(log, "error: the compiler crashed: %s\n", end.signal);
    else
        text_format(log, "error: the compiler crashed: exit status %d\n", end.status);
    take_output(process, log);
    log->failed |= error == ENOMEM;
    compiler_process_forget(process);
}

void compiler_process_stop(CompilerProcess *process)
{
    if (process->id != 0)
        process_stop(process->id, 0);
    compiler_process_forget(process);
}
