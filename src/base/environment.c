/* A copy is never freed, as a thread may still be reading it. There is one for each change. */
#include "base/environment.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX puts it in no header */

typedef struct EnvironmentCopy {
    struct EnvironmentCopy *earlier;
    bool is_trusted;
    char *entries[]; /* and after them their text */
} EnvironmentCopy;

static _Atomic(EnvironmentCopy *) latest;
static _Thread_local bool uses_copy;
static char *const no_entries[] = {NULL};

static bool are_equal(char *const *first, char *const *second)
{
    for (; *first != NULL && *second != NULL; first++, second++)
        if (strcmp(*first, *second) != 0)
            return false;
    return *first == *second;
}

/* secure_getenv gives either every variable or none. */
static bool is_trusted(char *entry)
{
    char *equals = strchr(entry, '=');
    if (equals == NULL)
        return false;
    *equals = '\0';
    bool is_given = secure_getenv(entry) != NULL;
    *equals = '=';
    return is_given;
}

void environment_remember(void)
{
    char *const *entries = environment_entries();
    EnvironmentCopy *earlier = atomic_load(&latest);
    if (uses_copy || (earlier != NULL && are_equal(entries, earlier->entries)))
        return;
    size_t count = 0;
    size_t bytes = 0;
    for (; entries[count] != NULL; count++)
        bytes += strlen(entries[count]) + 1;
    EnvironmentCopy *copy = calloc(1, sizeof *copy + (count + 1) * sizeof *entries + bytes);
    if (copy == NULL)
        return;
    char *text = (char *)&copy->entries[count + 1];
    for (size_t index = 0; index < count; index++) {
        copy->entries[index] = text;
        text = stpcpy(text, entries[index]) + 1;
        copy->is_trusted = copy->is_trusted || is_trusted(copy->entries[index]);
    }
    copy->earlier = atomic_exchange(&latest, copy);
}

void environment_use_copy(void)
{
    uses_copy = true;
}

char *const *environment_entries(void)
{
    if (!uses_copy)
        return environ != NULL ? environ : no_entries;
    const EnvironmentCopy *copy = atomic_load(&latest);
    return copy != NULL ? copy->entries : no_entries;
}

const char *environment_value(const char *name)
{
    if (!uses_copy)
        return secure_getenv(name);
    const EnvironmentCopy *copy = atomic_load(&latest);
    if (copy == NULL || !copy->is_trusted)
        return NULL;
    size_t length = strlen(name);
    for (char *const *entry = copy->entries; *entry != NULL; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}
