/* Strings and lists that are all freed together. */
#include "base/pool.h"

#include <string.h>

void *pool_adopt(Pool *pool, void *block)
{
    if (block != NULL)
        array_push(&pool->blocks, block);
    return block;
}

char *pool_take(Pool *pool, Text *text)
{
    if (text->failed)
        out_of_memory();
    char *string = pool_copy_bytes(pool, text_string(text), text->length);
    text_free(text);
    return string;
}

char *pool_copy(Pool *pool, const char *string)
{
    return string ? pool_copy_bytes(pool, string, strlen(string)) : NULL;
}

char *pool_copy_bytes(Pool *pool, const char *bytes, size_t count)
{
    char *string = allocate(count + 1, 1);
    memcpy(string, bytes, count);
    pool_adopt(pool, string);
    return string;
}

char *pool_format(Pool *pool, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return pool_take(pool, &text);
}

const char **pool_split(Pool *pool, const char *string, const char *separators)
{
    ARRAY_OF(const char *) pieces = {0};
    char *rest = NULL;
    for (char *piece = strtok_r(pool_copy(pool, string ? string : ""), separators, &rest);
         piece != NULL; piece = strtok_r(NULL, separators, &rest))
        array_push(&pieces, piece);
    array_push(&pieces, NULL);
    pool_adopt(pool, pieces.items);
    return pieces.items;
}

void pool_free(Pool *pool)
{
    FOR_EACH (block, &pool->blocks)
        free(*block);
    array_free(&pool->blocks);
}
