/* Files of the kernel cache.
 *
 * Listing the folder after every build would be slow, so writers keep a tally: each appends to one
 * file a byte for every block that it has added. That needs no lock. When the tally is missing or
 * passes the limit, the writer lists the folder, evicts, and sets the tally right. */
#include "compile_client/cache_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "base/environment.h"
#include "base/setting.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/process.h"

/* The user may choose a folder that holds other files, some named by digests of their own. */
#define OWN_PREFIX "cleat-"

enum {
    DEFAULT_LIMIT_MIB = 1024,
    BLOCK_BYTES = 4096,
    KEY_DIGITS = 32,
    ENTRY_NAME_LENGTH = sizeof OWN_PREFIX - 1 + KEY_DIGITS,
    NAME_SIZE = 64,
    TOUCH_SECONDS = 3600, /* a use is recorded this coarsely, to spare warm runs the write */
};

static const char tally_name[] = OWN_PREFIX "tally";

typedef struct CacheFile {
    char name[NAME_SIZE];
    int64_t used;
    uint64_t blocks;
    bool is_source; /* a folder with one file in it */
} CacheFile;

typedef ARRAY_OF(CacheFile) CacheFiles;

static void name_file(Digest key, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, OWN_PREFIX "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

static uint64_t blocks_of(uint64_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

static bool is_private(const FileStatus *status)
{
    return status->has_trusted_owner && !status->others_can_write;
}

/* The XDG specification has relative paths ignored. */
static bool locate(char path[PATH_MAX])
{
    const char *chosen = setting_text(SETTING_CACHE_DIR);
    const char *caches = environment_value("XDG_CACHE_HOME");
    const char *home = environment_value("HOME");
    int length = PATH_MAX;
    if (chosen != NULL)
        length = snprintf(path, PATH_MAX, "%s", chosen);
    else if (caches != NULL && caches[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/cleat", caches);
    else if (home != NULL && home[0] == '/')
        length = snprintf(path, PATH_MAX, "%s/.cache/cleat", home);
    if (length >= PATH_MAX)
        path[0] = '\0';
    return path[0] != '\0';
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        folder_create(CURRENT_FOLDER, path);
        *slash = '/';
    }
    folder_create(CURRENT_FOLDER, path);
}

static const char *open_located(CacheFolder *folder, bool create)
{
    folder->descriptor = file_open(folder->path, OPEN_FOLDER);
    if (folder->descriptor < 0 && errno == ENOENT && create) {
        make_folders(folder->path);
        folder->descriptor = file_open(folder->path, OPEN_FOLDER);
    }
    FileStatus status;
    if (folder->descriptor < 0 || file_status_of_descriptor(folder->descriptor, &status) != 0) {
        folder->is_absent = errno == ENOENT;
        return strerrordesc_np(errno);
    }
    if (!status.has_trusted_owner)
        return "it belongs to another user";
    return is_private(&status) ? NULL : "other users can write to it";
}

bool cache_folder_open(CacheFolder *folder, bool create)
{
    uint64_t mebibytes = setting_number(SETTING_CACHE_SIZE, DEFAULT_LIMIT_MIB);
    *folder = (CacheFolder){.descriptor = -1};
    folder->limit = (mebibytes < UINT32_MAX ? mebibytes : UINT32_MAX) << 20;
    if (locate(folder->path))
        folder->problem = open_located(folder, create && folder->limit > 0);
    else
        folder->problem = "neither XDG_CACHE_HOME nor HOME names a folder";
    if (folder->problem != NULL)
        cache_folder_close(folder);
    return folder->problem == NULL;
}

void cache_folder_close(CacheFolder *folder)
{
    if (folder->descriptor >= 0)
        file_close(folder->descriptor);
    folder->descriptor = -1;
}

bool cache_folder_read(const CacheFolder *folder, Digest key, Text *content)
{
    char name[NAME_SIZE];
    name_file(key, name);
    int file = folder_open_file(folder->descriptor, name, OPEN_NO_LINK | OPEN_NO_WAIT);
    if (file < 0)
        return false;
    FileStatus status;
    bool found = file_status_of_descriptor(file, &status) == 0 && status.is_regular &&
                 is_private(&status) && status.size <= folder->limit && status.size < INT_MAX &&
                 text_reserve(content, (size_t)status.size + BLOCK_BYTES) &&
                 file_read_descriptor(file, (size_t)status.size, content) == 0;
    if (found && clock_date() / SECOND - status.modified / SECOND > TOUCH_SECONDS)
        file_touch(file);
    file_close(file);
    return found;
}

static int open_tally(const CacheFolder *folder, unsigned flags)
{
    flags |= OPEN_APPEND | OPEN_PRIVATE | OPEN_NO_LINK | OPEN_NO_WAIT;
    return folder_open_file(folder->descriptor, tally_name, flags);
}

/* Returns the blocks now in use, or UINT64_MAX if that is not known. */
static uint64_t add_to_tally(const CacheFolder *folder, uint64_t blocks)
{
    int tally = open_tally(folder, OPEN_CREATE);
    if (tally < 0)
        return UINT64_MAX;
    FileStatus status;
    char *marks = calloc((size_t)blocks, 1);
    bool known = marks != NULL && file_status_of_descriptor(tally, &status) == 0 &&
                 status.size > 0 && file_may_grow_to(2 * (status.size + blocks)) &&
                 file_write_descriptor(tally, marks, (size_t)blocks) == 0;
    free(marks);
    file_close(tally);
    return known ? status.size + blocks : UINT64_MAX;
}

static void set_tally(const CacheFolder *folder, uint64_t blocks)
{
    int tally = open_tally(folder, 0);
    if (tally < 0)
        return;
    if (blocks == 0 || !file_may_grow_to(blocks) || file_resize(tally, blocks) != 0)
        folder_remove_file(folder->descriptor, tally_name);
    file_close(tally);
}

/* A checksum guards the content, so nothing is synced. */
static bool replace_file(const CacheFolder *folder, const char *name, Bytes content)
{
    char draft[NAME_SIZE];
    snprintf(draft, sizeof draft, "%.*s.%x-%x", ENTRY_NAME_LENGTH, name, (unsigned)process_id(),
             (unsigned)(clock_date() % SECOND));
    int file = folder_open_file(folder->descriptor, draft,
                                OPEN_WRITE | OPEN_CREATE | OPEN_EXCLUSIVE | OPEN_PRIVATE);
    if (file < 0)
        return false;
    bool written = file_write_descriptor(file, content.data, content.length) == 0;
    written =
        file_close(file) == 0 && written && folder_rename(folder->descriptor, draft, name) == 0;
    if (!written)
        folder_remove_file(folder->descriptor, draft);
    return written;
}

static bool write_file(const CacheFolder *folder, const char *name, Bytes content)
{
    if (content.length > folder->limit / 2 || !file_may_grow_to(content.length) ||
        !replace_file(folder, name, content))
        return false;
    if (add_to_tally(folder, blocks_of(content.length)) > folder->limit / BLOCK_BYTES)
        cache_folder_trim(folder, folder->limit / 4 * 3);
    return true;
}

bool cache_folder_write(const CacheFolder *folder, Digest key, Bytes content)
{
    char name[NAME_SIZE];
    name_file(key, name);
    return write_file(folder, name, content);
}

static void name_source(const char *source_folder, char name[NAME_SIZE])
{
    snprintf(name, NAME_SIZE, "%.*s/" CACHE_SOURCE_NAME, ENTRY_NAME_LENGTH, source_folder);
}

bool cache_folder_write_source(const CacheFolder *folder, Bytes source, Text *path)
{
    char real[PATH_MAX];
    char source_folder[NAME_SIZE];
    char name[NAME_SIZE];
    name_file(digest_of(source), source_folder);
    name_source(source_folder, name);
    if (folder->limit == 0 || !path_resolve(folder->path, real))
        return false;
    folder_create(folder->descriptor, source_folder);
    if (!write_file(folder, name, source)) {
        folder_remove_empty(folder->descriptor, source_folder);
        return false;
    }
    text_format(path, "%s/%s", real, name);
    return true;
}

/* On a network, a file that another machine evicts is lost to a process that has it mapped. */
bool cache_folder_safe_path(const CacheFolder *folder, Digest key, Text *path)
{
    char real[PATH_MAX];
    char name[NAME_SIZE];
    if (file_is_on_network(folder->descriptor) || !path_resolve(folder->path, real))
        return false;
    name_file(key, name);
    text_format(path, "%s/%s", real, name);

    FileStatus opened;
    FileStatus status;
    bool safe = !path->failed && file_status_of_descriptor(folder->descriptor, &opened) == 0 &&
                file_status(real, &status) == 0 && file_statuses_are_of_one_file(&status, &opened);
    for (char *slash = strrchr(real, '/'); safe && slash != real; slash = strrchr(real, '/')) {
        *slash = '\0';
        safe = folder_file_status(CURRENT_FOLDER, real, &status) == 0 && status.has_trusted_owner &&
               (is_private(&status) || status.is_sticky);
    }
    if (!safe)
        text_free(path);
    return safe;
}

/* An entry, or the draft of one that a killed process left. */
static bool is_cache_name(const char *name)
{
    if (!string_starts_with(name, OWN_PREFIX) || strlen(name) >= NAME_SIZE)
        return false;
    const char *key = name + strlen(OWN_PREFIX);
    return strspn(key, "0123456789abcdef") == KEY_DIGITS &&
           strspn(key, "0123456789abcdef.-") == strlen(key);
}

static void list_files(const CacheFolder *folder, CacheFiles *files)
{
    Text names = {0};
    folder_list(folder->descriptor, ".", &names);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        FileStatus status;
        if (!is_cache_name(name) || folder_file_status(folder->descriptor, name, &status) != 0)
            continue;
        CacheFile file = {.used = status.modified, .is_source = status.is_folder};
        name_source(name, file.name);
        if (file.is_source)
            folder_file_status(folder->descriptor, file.name, &status);
        file.blocks = blocks_of(status.size);
        memcpy(file.name, name, strlen(name) + 1);
        if (!array_try_push(files, file))
            break;
    }
    text_free(&names);
}

static int oldest_first(const void *left, const void *right)
{
    int64_t first = ((const CacheFile *)left)->used;
    int64_t second = ((const CacheFile *)right)->used;
    return (first > second) - (first < second);
}

static bool remove_file(const CacheFolder *folder, const CacheFile *file)
{
    char source[NAME_SIZE];
    name_source(file->name, source);
    if (file->is_source)
        folder_remove_file(folder->descriptor, source);
    int error = file->is_source ? folder_remove_empty(folder->descriptor, file->name)
                                : folder_remove_file(folder->descriptor, file->name);
    return error == 0 || error == ENOENT;
}

CacheUsage cache_folder_trim(const CacheFolder *folder, uint64_t keep)
{
    CacheFiles files = {0};
    list_files(folder, &files);
    CacheUsage usage = {.files = files.count};
    FOR_EACH (file, &files)
        usage.bytes += file->blocks * BLOCK_BYTES;

    if (files.count > 1)
        qsort(files.items, files.count, sizeof *files.items, oldest_first);
    FOR_EACH (file, &files) {
        if (keep > 0 && usage.bytes <= keep)
            break;
        if (remove_file(folder, file)) {
            usage.files--;
            usage.bytes -= file->blocks * BLOCK_BYTES;
        }
    }
    array_free(&files);
    set_tally(folder, usage.bytes / BLOCK_BYTES);
    return usage;
}
