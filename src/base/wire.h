/* The encoding of messages and stored files: little-endian numbers and counted runs of bytes. It is
 * the same in 32- and 64-bit processes.
 *
 * Writing appends to a Text. Reading checks every bound: the first fault sets `failed`, and later
 * reads give zeros and empty strings, so a caller checks once, at the end. */
#ifndef CLEAT_BASE_WIRE_H
#define CLEAT_BASE_WIRE_H

#include <stdint.h>

#include "base/text.h"

/* A view of bytes that something else owns. */
typedef struct Bytes {
    const char *data;
    size_t length;
} Bytes;

static inline Bytes text_bytes(const Text *text)
{
    return (Bytes){text_string(text), text->length};
}

void wire_put_u32(Text *wire, uint32_t value);
void wire_put_u64(Text *wire, uint64_t value);
void wire_put_bytes(Text *wire, Bytes bytes);
/* NULL is written as the empty string. */
void wire_put_string(Text *wire, const char *string);

/* What is written between these two calls becomes one run of bytes. Its reader may ignore the end
 * of it, which is how a stored record gains fields. */
size_t wire_begin_record(Text *wire);
void wire_end_record(Text *wire, size_t start);

typedef struct WireReader {
    Bytes rest;
    bool failed;
} WireReader;

uint32_t wire_get_u32(WireReader *reader);
uint64_t wire_get_u64(WireReader *reader);
/* Fails unless the number is less than `limit`. */
uint32_t wire_get_below(WireReader *reader, uint32_t limit);
/* The result points into the input, where a NUL follows it. */
Bytes wire_get_bytes(WireReader *reader);
const char *wire_get_string(WireReader *reader);

/* Reads the length of a list whose items take at least four bytes each on the wire, and returns
 * zeroed memory for them, which the caller frees. NULL, and a count of 0, if empty or on failure.
 */
void *wire_get_list(WireReader *reader, size_t item_size, size_t *count);

/* Reads the length of a list into an empty ARRAY_OF, whose items the caller then fills. */
#define wire_get_array(reader, array)                                                              \
    ((array)->items = (__typeof__((array)->items))wire_get_list(reader, sizeof *(array)->items,    \
                                                                &(array)->count),                  \
     (array)->capacity = (array)->count)

/* True if everything was read, without a fault. */
bool wire_finished(const WireReader *reader);

#endif
