/* Files in memory. */
#include "compiler/memory_file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

int memory_file(Bytes content, Text *log)
{
    int descriptor = memfd_create("cleat", MFD_CLOEXEC);
    int error =
        descriptor < 0 ? errno : file_write_descriptor(descriptor, content.data, content.length);
    if (descriptor >= 0 && error == 0) {
        lseek(descriptor, 0, SEEK_SET);
        return descriptor;
    }
    text_format(log, "error: cannot make a file in memory: %s\n", strerror(error));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}
