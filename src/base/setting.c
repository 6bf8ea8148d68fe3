/* Reading the CLEAT_* environment variables. */
#include "base/setting.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const SettingRow setting_rows[SETTING_COUNT] = {
#define X(name, form, help) {"CLEAT_" #name, form, help},
    SETTINGS(X)
#undef X
};

const char *setting_text(Setting setting)
{
    const char *value = secure_getenv(setting_rows[setting].variable);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

bool setting_is_on(Setting setting)
{
    const char *value = setting_text(setting);
    return value != NULL && strcmp(value, "0") != 0;
}

uint64_t setting_number(Setting setting, uint64_t fallback)
{
    const char *value = setting_text(setting);
    if (value == NULL)
        return fallback;
    char *end;
    errno = 0;
    uint64_t number = strtoull(value, &end, 10);
    if (isdigit((unsigned char)value[0]) && *end == '\0' && errno == 0)
        return number;
    fprintf(stderr, "cleat: ignoring %s, which is not a whole number\n",
            setting_rows[setting].variable);
    return fallback;
}

void setting_ignore(Setting setting)
{
    fprintf(stderr, "cleat: ignoring %s, which should be %s\n", setting_rows[setting].variable,
            setting_rows[setting].form);
}
