/* Takes user names, host names and UUIDs out of a report. First it learns the names from the places
 * where one is sure to stand, then it replaces them wherever they stand as words. */
#include "inspect/doctor/anonymous.h"

#include <ctype.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"
#include "inspect/system/words.h"

enum { NAME_LIMIT = 64, NAME_LENGTH_LIMIT = 255 };

typedef struct Name {
    const char *text;
    const char *replacement;
} Name;

typedef struct Scrubber {
    ARRAY_OF(Name) names;
    Pool pool;
} Scrubber;

/* Images and boards come with accounts of these names. They identify nobody, and the rules need the
 * words where they mean something else. */
static const char *const common_names[] = {
    "root",   "user",  "host",    "localhost", "nvidia", "amd",     "intel",  "ubuntu", "debian",
    "fedora", "arch",  "suse",    "nixos",     "linux",  "opencl",  "cleat",  "pocl",   "mesa",
    "gpu",    "cpu",   "cuda",    "rocm",      "radeon", "amdgpu",  "render", "video",  "live",
    "tree",   "paste", "local",   "remote",    "yes",    "no",      "arm",    "mali",   "dev",
    "lib",    "usr",   "etc",     "opt",       "home",   "windows", "macos",  "docker", "snap",
    "icd",    "so",    "crashes", "hangs",     "iris",   "nouveau", "loader", "driver", NULL};

static const char *const home_prefixes[] = {"/home/", "/Users/", "\\Users\\", "/media/", NULL};

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || (unsigned char)character >= 0x80 ||
           (character != '\0' && strchr("_-.", character) != NULL);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (length < NAME_LENGTH_LIMIT && is_name_character(text[length]))
        length++;
    return length;
}

static void learn(Scrubber *scrubber, const char *text, size_t length, const char *replacement)
{
    if (length < 2 || scrubber->names.count == NAME_LIMIT || strspn(text, "0123456789.") >= length)
        return;
    FOR_STRINGS (common, common_names)
        if (strlen(common) == length && strncasecmp(common, text, length) == 0)
            return;
    FOR_EACH (name, &scrubber->names)
        if (strlen(name->text) == length && strncmp(name->text, text, length) == 0)
            return;
    array_push(&scrubber->names,
               (Name){pool_copy_bytes(&scrubber->pool, text, length), replacement});
}

static void learn_whole(Scrubber *scrubber, const char *name, const char *replacement)
{
    if (name != NULL)
        learn(scrubber, name, strlen(name), replacement);
}

static void learn_host(Scrubber *scrubber, const char *name, size_t length)
{
    learn(scrubber, name, length, "host");
    const char *dot = memchr(name, '.', length);
    if (dot != NULL)
        learn(scrubber, name, (size_t)(dot - name), "host");
}

static void learn_from_text(Scrubber *scrubber, const char *text)
{
    FOR_STRINGS (prefix, home_prefixes)
        for (const char *at = text; (at = strstr(at, prefix)) != NULL; at++)
            learn(scrubber, at + strlen(prefix), name_length(at + strlen(prefix)), "user");
    for (const char *at = text; (at = strchr(at, '@')) != NULL; at++) {
        const char *start = at;
        while (start > text && at - start < NAME_LENGTH_LIMIT && is_name_character(start[-1]))
            start--;
        if (start < at && isalnum((unsigned char)at[1])) {
            learn(scrubber, start, (size_t)(at - start), "user");
            learn_host(scrubber, at + 1, name_length(at + 1));
        }
    }
    /* uname -a, and inxi */
    const char *host =
        begins(text, "Linux ") && contains(text, " #") ? text + strlen("Linux ") : NULL;
    if (contains(text, "Host: "))
        host = strstr(text, "Host: ") + strlen("Host: ");
    if (host != NULL && !begins(host, "version "))
        learn_host(scrubber, host, name_length(host));
}

static void learn_this_machine(Scrubber *scrubber)
{
    char host[NAME_LENGTH_LIMIT + 1] = "";
    if (gethostname(host, NAME_LENGTH_LIMIT) == 0)
        learn_host(scrubber, host, strlen(host));
    learn_whole(scrubber, getenv("HOSTNAME"), "host");
    const struct passwd *account = getpwuid(getuid());
    learn_whole(scrubber, account ? account->pw_name : NULL, "user");
    FOR_STRINGS (variable, STRINGS("USER", "LOGNAME", "SUDO_USER"))
        learn_whole(scrubber, getenv(variable), "user");
    learn_whole(scrubber, file_name(getenv("HOME")), "user");
}

static size_t uuid_length(const char *text)
{
    static const char shape[] = "00000000-0000-0000-0000-000000000000";
    size_t length = 0;
    while (shape[length] != '\0' &&
           (shape[length] == '-' ? text[length] == '-' : isxdigit((unsigned char)text[length])))
        length++;
    if (shape[length] == '\0')
        return length;
    /* Devices are also named by a UUID's first digits, after this prefix. */
    size_t digits = begins(text, "GPU-") ? strspn(text + 4, "0123456789abcdef-") : 0;
    return digits >= 8 ? 4 + digits : 0;
}

/* What stands at `at` that has to go, as its length and its replacement; or 0. */
static size_t match_private(const Scrubber *scrubber, const char *text, const char *at,
                            const char **replacement)
{
    size_t longest = uuid_length(at);
    *replacement = "UUID";
    if (longest > 0 || (at > text && isalnum((unsigned char)at[-1])))
        return longest;
    if (begins(at, "/root") && !is_name_character(at[strlen("/root")])) {
        *replacement = "/home/user";
        return strlen("/root");
    }
    FOR_EACH (name, &scrubber->names) {
        size_t length = strlen(name->text);
        if (length > longest && begins(at, name->text) && !isalnum((unsigned char)at[length])) {
            longest = length;
            *replacement = name->replacement;
        }
    }
    return longest;
}

static void scrub_string(Scrubber *scrubber, json_t *string)
{
    const char *text = json_string_value(string);
    Text clean = {0};
    for (const char *at = text; *at != '\0';) {
        const char *replacement = NULL;
        size_t length = match_private(scrubber, text, at, &replacement);
        FOR_STRINGS (prefix, home_prefixes) {
            if (begins(at, prefix) && name_length(at + strlen(prefix)) > 0) {
                length = strlen(prefix) + name_length(at + strlen(prefix));
                replacement = pool_format(&scrubber->pool, "%suser", prefix);
            }
        }
        if (length > 0)
            text_add(&clean, replacement);
        else
            text_add_char(&clean, *at);
        at += length > 0 ? length : 1;
    }
    json_string_set(string, text_string(&clean));
    text_free(&clean);
}

static void learn_from_string(Scrubber *scrubber, json_t *string)
{
    learn_from_text(scrubber, json_string_value(string));
}

static void visit_strings(Scrubber *scrubber, json_t *value, void (*visit)(Scrubber *, json_t *))
{
    if (json_is_string(value))
        visit(scrubber, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        visit_strings(scrubber, json_array_get(value, i), visit);
    for (void *member = json_object_iter(value); member;
         member = json_object_iter_next(value, member))
        if (!same(json_object_iter_key(member), "cause") &&
            !same(json_object_iter_key(member), "id"))
            visit_strings(scrubber, json_object_iter_value(member), visit);
}

void make_anonymous(json_t *document, const Report *report)
{
    Scrubber scrubber = {0};
    learn_this_machine(&scrubber);
    FOR_EACH (line, &report->lines)
        learn_from_text(&scrubber, line->text);
    visit_strings(&scrubber, document, learn_from_string);
    visit_strings(&scrubber, document, scrub_string);
    array_free(&scrubber.names);
    pool_free(&scrubber.pool);
}
