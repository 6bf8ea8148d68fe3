/* Writing and reading the wire encoding. A run of bytes is its length, its content and a NUL. */
#include "base/wire.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

void wire_put_u32(Text *wire, uint32_t value)
{
    uint32_t encoded = htole32(value);
    text_add_bytes(wire, &encoded, sizeof encoded);
}

void wire_put_u64(Text *wire, uint64_t value)
{
    wire_put_u32(wire, (uint32_t)value);
    wire_put_u32(wire, (uint32_t)(value >> 32));
}

void wire_put_bytes(Text *wire, Bytes bytes)
{
    size_t start = wire_begin_record(wire);
    text_add_bytes(wire, bytes.data, bytes.length);
    wire_end_record(wire, start);
}

void wire_put_string(Text *wire, const char *string)
{
    wire_put_bytes(wire, (Bytes){string, string != NULL ? strlen(string) : 0});
}

size_t wire_begin_record(Text *wire)
{
    wire_put_u32(wire, 0);
    return wire->length;
}

void wire_end_record(Text *wire, size_t start)
{
    size_t length = wire->length - start;
    if (length >= UINT32_MAX)
        wire->failed = true;
    if (wire->failed)
        return;
    uint32_t encoded = htole32((uint32_t)length);
    memcpy(wire->data + start - sizeof encoded, &encoded, sizeof encoded);
    text_add_char(wire, '\0');
}

/* The next `count` bytes, or NULL. */
static const char *take(WireReader *reader, size_t count)
{
    if (count > reader->rest.length)
        reader->failed = true;
    if (reader->failed)
        return NULL;
    const char *taken = reader->rest.data;
    reader->rest = (Bytes){taken + count, reader->rest.length - count};
    return taken;
}

uint32_t wire_get_u32(WireReader *reader)
{
    uint32_t encoded = 0;
    const char *bytes = take(reader, sizeof encoded);
    if (bytes != NULL)
        memcpy(&encoded, bytes, sizeof encoded);
    return le32toh(encoded);
}

uint64_t wire_get_u64(WireReader *reader)
{
    uint64_t low = wire_get_u32(reader);
    return low | (uint64_t)wire_get_u32(reader) << 32;
}

uint32_t wire_get_below(WireReader *reader, uint32_t limit)
{
    uint32_t value = wire_get_u32(reader);
    if (value < limit)
        return value;
    reader->failed = true;
    return 0;
}

Bytes wire_get_bytes(WireReader *reader)
{
    size_t length = wire_get_u32(reader);
    const char *data = take(reader, length > 0 ? length : 1);
    const char *end = length > 0 ? take(reader, 1) : data;
    if (end != NULL && *end == '\0')
        return (Bytes){data, length};
    reader->failed = true;
    return (Bytes){"", 0};
}

const char *wire_get_string(WireReader *reader)
{
    return wire_get_bytes(reader).data;
}

void *wire_get_list(WireReader *reader, size_t item_size, size_t *count)
{
    size_t wanted = wire_get_u32(reader);
    bool plausible = wanted <= reader->rest.length / sizeof(uint32_t);
    void *items = plausible && wanted > 0 ? calloc(wanted, item_size) : NULL;
    if (items == NULL && wanted > 0)
        reader->failed = true;
    *count = items != NULL ? wanted : 0;
    return items;
}

bool wire_finished(const WireReader *reader)
{
    return !reader->failed && reader->rest.length == 0;
}
