/* Tests on strings that may be NULL. */
#include "inspect/system/words.h"

#include <ctype.h>
#include <string.h>

#include "base/pool.h"

bool same(const char *left, const char *right)
{
    return left != NULL && right != NULL && strcmp(left, right) == 0;
}

bool begins(const char *string, const char *prefix)
{
    return string != NULL && prefix != NULL && string_starts_with(string, prefix);
}

bool ends(const char *string, const char *suffix)
{
    return string != NULL && strlen(string) >= strlen(suffix) &&
           same(string + strlen(string) - strlen(suffix), suffix);
}

bool contains(const char *string, const char *part)
{
    return string != NULL && part != NULL && strstr(string, part) != NULL;
}

bool contains_any(const char *string, const char *const *parts)
{
    FOR_STRINGS (part, parts)
        if (string != NULL && strcasestr(string, part) != NULL)
            return true;
    return false;
}

bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

const char *find_word(const char *string, const char *word)
{
    size_t length = strlen(word);
    if (string == NULL || length == 0)
        return NULL;
    for (const char *at = string; (at = strcasestr(at, word)) != NULL; at++)
        if ((at == string || !is_word_character(at[-1])) && !is_word_character(at[length]))
            return at;
    return NULL;
}

bool has_any_word(const char *string, const char *const *words)
{
    FOR_STRINGS (word, words)
        if (find_word(string, word) != NULL)
            return true;
    return false;
}

const char *file_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : or_else(path, "");
}

const char *or_else(const char *string, const char *fallback)
{
    return string != NULL ? string : fallback;
}
