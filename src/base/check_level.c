/* Reading CLEAT_CHECK. */
#include "base/check_level.h"

#include <stdio.h>
#include <string.h>

#include "base/setting.h"

CheckLevel check_level_from_setting(void)
{
    if (!setting_is_on(SETTING_CHECK))
        return CHECK_NOTHING;
    const char *value = setting_text(SETTING_CHECK);
    if (strcmp(value, CHECK_WITHOUT_RACES) == 0)
        return CHECK_ALL_BUT_RACES;
    if (strcmp(value, "1") != 0)
        fprintf(stderr, "cleat: %s should be %s; checking everything\n",
                setting_rows[SETTING_CHECK].variable, setting_rows[SETTING_CHECK].form);
    return CHECK_ALL;
}
