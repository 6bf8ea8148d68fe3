/* Chooses the CPU device's target, and looks for the SPIR-V translator. */
#include "compile_client/target.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "base/setting.h"
#include "os/file.h"
#include "os/processor.h"
#include "os/synchronization.h"

enum { NEWEST_TRANSLATOR = 22, OLDEST_TRANSLATOR = 15 };

bool cpu_level_from_name(const char *name, uint32_t *level)
{
    for (uint32_t index = 0; instruction_levels[index].name != NULL; index++) {
        if (strcmp(name, instruction_levels[index].name) == 0) {
            *level = index;
            return true;
        }
    }
    return false;
}

static uint32_t chosen_level(void)
{
    uint32_t level = processor_level();
    uint32_t limit = level;
    const char *name = setting_text(SETTING_CPU_ISA);
    if (name != NULL && !cpu_level_from_name(name, &limit))
        setting_ignore(SETTING_CPU_ISA);
    return limit < level ? limit : level;
}

static uint32_t chosen_width(void)
{
    uint64_t width = setting_number(SETTING_CPU_WIDTH, 0);
    if (width == 0 || cpu_width_is_valid(width))
        return (uint32_t)width;
    setting_ignore(SETTING_CPU_WIDTH);
    return 0;
}

/* A 3.1 platform must accept a local argument of size 0, which programs written for every earlier
 * version may expect to be refused. So 3.1 is the user's choice. */
static uint32_t chosen_version(void)
{
    const char *version = setting_text(SETTING_OPENCL_VERSION);
    if (version == NULL || strcmp(version, "3.0") == 0)
        return 300;
    if (strcmp(version, "3.1") != 0) {
        setting_ignore(SETTING_OPENCL_VERSION);
        return 300;
    }
    return spirv_translator() != NULL ? 310 : 300;
}

Target host_target(void)
{
    return (Target){
        .kind = DEVICE_KIND_CPU,
        .opencl_version = chosen_version(),
        .cpu = {chosen_level(), sizeof(void *) * CHAR_BIT, chosen_width()},
    };
}

static char translator_path[PATH_MAX];

/* Distributions put the version in the name. One that is newer than the compiler's LLVM would
 * write bitcode that it cannot read. */
static bool find_translator_in(const char *folder, int length)
{
    for (int version = NEWEST_TRANSLATOR; version >= OLDEST_TRANSLATOR; version--) {
        snprintf(translator_path, PATH_MAX, "%.*s/llvm-spirv-%d", length, folder, version);
        if (file_is_executable(translator_path))
            return true;
    }
    snprintf(translator_path, PATH_MAX, "%.*s/llvm-spirv", length, folder);
    return file_is_executable(translator_path);
}

static bool find_translator_on_path(void)
{
    const char *folder = environment_value("PATH");
    while (folder != NULL && *folder != '\0') {
        int length = (int)strcspn(folder, ":");
        if (*folder == '/' && find_translator_in(folder, length))
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

static void find_translator(void)
{
    static const char usual_folder[] = "/usr/bin";
    const char *chosen = setting_text(SETTING_SPIRV_TRANSLATOR);
    bool found = false;
    if (chosen != NULL)
        found = path_resolve(chosen, translator_path) && file_is_executable(translator_path);
    else
        found = find_translator_in(usual_folder, (int)strlen(usual_folder)) ||
                find_translator_on_path();
    if (!found)
        translator_path[0] = '\0';
}

const char *spirv_translator(void)
{
    static Once once;
    run_once(&once, find_translator);
    return translator_path[0] != '\0' ? translator_path : NULL;
}
