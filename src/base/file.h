/* Whole files. Each function that reads or writes returns 0 or an errno value. */
#ifndef CLEAT_BASE_FILE_H
#define CLEAT_BASE_FILE_H

#include "base/text.h"

/* Appends everything up to the end of the file; EFBIG if that is more than `limit` bytes. */
int file_read(const char *path, size_t limit, Text *content);
int file_read_descriptor(int descriptor, size_t limit, Text *content);

/* Writes all of the bytes, carrying on after interruptions and short writes. */
int file_write_descriptor(int descriptor, const void *bytes, size_t count);

/* Whether writing to one path would overwrite the other's regular file. Either may be NULL. */
bool file_is_same(const char *one, const char *other);

#endif
