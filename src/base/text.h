/* A growable run of bytes that always ends in a NUL, so it serves for strings and binary data.
 *
 * A zeroed Text is empty. Running out of memory sets `failed` and makes later additions do nothing,
 * so a caller checks once, at the end. */
#ifndef CLEAT_BASE_TEXT_H
#define CLEAT_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Text {
    char *data; /* NULL until something is added */
    size_t length;
    size_t capacity;
    bool failed;
} Text;

/* Makes room for `extra` more bytes and the NUL. */
bool text_reserve(Text *text, size_t extra);

void text_add_bytes(Text *text, const void *bytes, size_t count);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* The content, never NULL. It lasts until the next change. */
const char *text_string(const Text *text);

/* Shortens the content to at most `length` bytes. */
void text_truncate(Text *text, size_t length);

/* Hands the content to the caller, who frees it, and empties `text`. NULL if memory ran out. */
char *text_take(Text *text);

void text_free(Text *text);

bool string_starts_with(const char *string, const char *start);

#endif
