/* Growable strings and byte buffers. */
#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_reserve(Text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (text->data != NULL && extra < text->capacity - text->length)
        return true;

    size_t capacity = text->length * 2 + extra + 64;
    bool fits = extra < SIZE_MAX / 2 && text->length < SIZE_MAX / 4 - 64;
    char *data = fits ? realloc(text->data, capacity) : NULL;
    if (data == NULL) {
        text->failed = true;
        return false;
    }
    data[text->length] = '\0';
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_add_bytes(Text *text, const void *bytes, size_t count)
{
    if (!text_reserve(text, count) || count == 0)
        return;
    memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_add_char(Text *text, char character)
{
    text_add_bytes(text, &character, 1);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int count = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (count < 0) {
        text->failed = true;
    } else if (text_reserve(text, (size_t)count)) {
        vsnprintf(text->data + text->length, (size_t)count + 1, format, arguments);
        text->length += (size_t)count;
    }
}

const char *text_string(const Text *text)
{
    return text->data != NULL ? text->data : "";
}

void text_truncate(Text *text, size_t length)
{
    if (length >= text->length)
        return;
    text->length = length;
    text->data[length] = '\0';
}

char *text_take(Text *text)
{
    char *data = NULL;
    if (text_reserve(text, 0)) {
        data = text->data;
        text->data = NULL;
    }
    text_free(text);
    return data;
}

void text_free(Text *text)
{
    free(text->data);
    *text = (Text){0};
}

bool string_starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}
