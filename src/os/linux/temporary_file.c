/* Tries the folders for temporary files in turn. */
#include "os/temporary_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/array.h"
#include "base/environment.h"
#include "os/file.h"

/* The dynamic loader knows an object by its path, so a process never uses one twice. */
static int write_in(const char *folder, Bytes content, FileUse use, Text *path)
{
    static atomic_uint serial;
    struct statvfs system;
    if (use == FILE_FOR_CODE && statvfs(folder, &system) == 0 && (system.f_flag & ST_NOEXEC))
        return EPERM;
    text_format(path, "%s/cleat-%u-XXXXXX", folder, atomic_fetch_add(&serial, 1));
    if (path->failed)
        return ENOMEM;
    int descriptor = mkostemp(path->data, O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = file_write_descriptor(descriptor, content.data, content.length);
    close(descriptor);
    if (error != 0)
        unlink(path->data);
    return error;
}

int temporary_file_write(Bytes content, FileUse use, Text *path)
{
    const char *folders[] = {environment_value("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    int error = ENOENT;
    for (size_t index = 0; index < COUNT_OF(folders); index++) {
        if (folders[index] == NULL || folders[index][0] != '/')
            continue;
        int outcome = write_in(folders[index], content, use, path);
        if (outcome == 0)
            return 0;
        text_free(path);
        error = error == ENOENT ? outcome : error;
    }
    return error;
}
