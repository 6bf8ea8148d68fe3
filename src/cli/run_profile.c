/* Writes a device's profile, and finds where the stand-in falls short of it. The driver alone
 * knows what it can supply, so the warnings come from comparing its answers with the report's. */
#include "cli/run_profile.h"

#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/installation.h"
#include "core/profile.h"
#include "inspect/model/table.h"
#include "inspect/probe/probe.h"
#include "inspect/system/words.h"

enum { TEXT_LIMIT = 200, WORDS_LIMIT = PROFILE_BYTE_LIMIT / 8, TIME_LIMIT_MS = 10000 };

/* The report's answer for a row, which some formats keep under another key. NULL if it has none. */
static const Property *find_answer(const Candidate *model, const ProfileRow *row)
{
    const char *other = NULL;
    if (row->query == CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)
        other = "CL_DEVICE_QUEUE_PROPERTIES";
    if (same(row->key, PROFILE_MULTIPLE_KEY))
        other = KERNEL_MULTIPLE_KEY;
    const Properties *properties = row->query == CL_PLATFORM_VERSION ? &model->platform->properties
                                                                     : &model->device->properties;
    FOR_STRINGS (key, STRINGS(row->key, other)) {
        const Property *answer = property_find(properties, key);
        if (answer != NULL && answer->error == 0)
            return answer;
    }
    return NULL;
}

/* A list that was cut short loses its end, but other answers still tell of these. */
static void add_implied_extensions(const Properties *properties, Text *words)
{
    uint64_t number = 0;
    if (property_number(properties, "CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", &number) &&
        number != 0)
        text_add(words, " cl_khr_fp64");
    if (property_number(properties, "CL_DEVICE_HALF_FP_CONFIG", &number) && number != 0)
        text_add(words, " cl_khr_fp16");
    if (version_in_text(property_text(properties, "CL_DEVICE_VERSION")) != 10)
        text_add(words, " cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics"
                        " cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics"
                        " cl_khr_local_int32_extended_atomics");
}

static void add_words(const Property *answer, const ProfileRow *row, Text *words)
{
    text_add(words, or_else(answer->text, ""));
    FOR_EACH (item, &answer->items) {
        if (row->query == CL_DEVICE_OPENCL_C_ALL_VERSIONS)
            text_format(words, " %u.%u", CL_VERSION_MAJOR((unsigned)item->number),
                        CL_VERSION_MINOR((unsigned)item->number));
        else
            text_format(words, " %s", or_else(item->name, ""));
    }
    text_truncate(words, WORDS_LIMIT);
}

/* Where the report has no list, or part of one, the other answers decide the extensions. Only if
 * it has not even the version do Cleat's stand. */
static bool spell_extensions(const Candidate *model, const ProfileRow *row, Text *value)
{
    const Properties *properties = &model->device->properties;
    const Property *answer = find_answer(model, row);
    if (answer != NULL)
        add_words(answer, row, value);
    else if (property_text(properties, "CL_DEVICE_VERSION") == NULL)
        return false;
    if (answer == NULL || answer->is_cut)
        add_implied_extensions(properties, value);
    return true;
}

/* False if the report has nothing usable for the row. */
static bool spell_value(const Candidate *model, const ProfileRow *row, Text *value)
{
    const Property *answer = find_answer(model, row);
    if (row->query == CL_DEVICE_EXTENSIONS)
        return spell_extensions(model, row, value);
    if (answer == NULL)
        return false;
    const PropertyItem *sides = answer->items.items;
    switch (row->rule) {
    case PROFILE_TEXT:
        text_format(value, "%.*s", TEXT_LIMIT, or_else(answer->text, ""));
        return value->length > 0;
    case PROFILE_WORDS:
        add_words(answer, row, value);
        return row->query == CL_DEVICE_IL_VERSION || (value->length > 0 && !answer->is_cut);
    case PROFILE_SIDES:
        for (size_t axis = 0; axis < 3 && axis < answer->items.count; axis++) {
            if (sides[axis].number == 0)
                return false;
            text_format(value, "%s%llu", axis > 0 ? " " : "",
                        (unsigned long long)sides[axis].number);
        }
        return answer->items.count >= 3;
    default: {
        /* Cleat's own bits stand where the report's layout shows none. */
        uint64_t number = answer->number | (row->rule == PROFILE_SUBSET ? answer->unknown_bits : 0);
        text_format(value, "%llu", (unsigned long long)number);
        return number != 0 || !row->is_vital;
    }
    }
}

void profile_write(const Candidate *model, Text *profile)
{
    Text value = {0};
    for (const ProfileRow *row = profile_rows; row->key != NULL; row++) {
        text_truncate(&value, 0);
        if (spell_value(model, row, &value))
            text_format(profile, "%s=%s\n", row->key, text_string(&value));
        else if (row->query == CL_DEVICE_NAME)
            text_format(
                profile, "%s=%.*s\n", row->key, TEXT_LIMIT,
                or_else(property_text(&model->device->properties, "CL_DEVICE_BOARD_NAME_AMD"),
                        "Unnamed device"));
    }
    text_free(&value);
}

/* Prints the list, if it has anything, and empties it. */
static void warn(const char *introduction, Text *list)
{
    if (list->length > 0)
        command_fail(&command_run, STATUS_FINE, "warning: %s%s", introduction, text_string(list));
    text_truncate(list, 0);
}

static void list_missing_answers(const Candidate *model, Text *list)
{
    static const uint32_t essentials[] = {
        CL_DEVICE_TYPE,
        CL_DEVICE_VERSION,
        CL_DEVICE_MAX_WORK_GROUP_SIZE,
        CL_DEVICE_MAX_WORK_ITEM_SIZES,
        CL_DEVICE_LOCAL_MEM_SIZE,
        CL_DEVICE_GLOBAL_MEM_SIZE,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        CL_DEVICE_IMAGE_SUPPORT,
    };
    Text unused = {0};
    for (size_t index = 0; index < COUNT_OF(essentials); index++) {
        const ProfileRow *row = profile_row(essentials[index]);
        text_truncate(&unused, 0);
        if (!spell_value(model, row, &unused))
            text_format(list, " %s", row->key);
    }
    text_free(&unused);
}

static void list_absent_words(const Candidate *model, const Candidate *stand_in, uint32_t query,
                              Text *list)
{
    const ProfileRow *row = profile_row(query);
    const Property *wanted = find_answer(model, row);
    Pool pool = {0};
    Text words = {0};
    if (wanted != NULL)
        add_words(wanted, row, &words);
    FOR_STRINGS (word, pool_split(&pool, pool_take(&pool, &words), " ")) {
        if (property_has_word(&stand_in->device->properties, row->key, word) != ANSWER_YES &&
            find_word(text_string(list), word) == NULL)
            text_format(list, " %s", word);
    }
    pool_free(&pool);
}

static void list_changed_numbers(const Candidate *model, const Candidate *stand_in, Text *list)
{
    for (const ProfileRow *row = profile_rows; row->key != NULL; row++) {
        const Property *wanted = find_answer(model, row);
        const Property *got = find_answer(stand_in, row);
        if (row->rule < PROFILE_NUMBER || wanted == NULL || got == NULL || wanted->number == 0 ||
            ((wanted->number ^ got->number) & ~wanted->unknown_bits) == 0)
            continue;
        /* A GPU that gives its number of compute units here still cannot be divided. */
        if (row->query == CL_DEVICE_PARTITION_MAX_SUB_DEVICES &&
            !same(device_type_name(model->device, true), "CPU"))
            continue;
        text_format(list,
                    row->rule == PROFILE_SUBSET ? "\n  %s is 0x%llX, not 0x%llX"
                                                : "\n  %s is %llu, not %llu",
                    row->key, (unsigned long long)got->number, (unsigned long long)wanted->number);
    }
}

static void warn_of_memory(const Candidate *model)
{
    uint64_t wanted = 0;
    uint64_t real = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    if (property_number(&model->device->properties, "CL_DEVICE_GLOBAL_MEM_SIZE", &wanted) &&
        wanted > real)
        command_fail(&command_run, STATUS_FINE,
                     "warning: the device has %llu MiB of memory, and this machine only %llu",
                     (unsigned long long)(wanted >> 20), (unsigned long long)(real >> 20));
}

static void compare(const Candidate *model, const Candidate *stand_in)
{
    Text list = {0};
    list_missing_answers(model, &list);
    warn("Cleat's own values stand where the report has none:", &list);
    const Property *extensions = find_answer(model, profile_row(CL_DEVICE_EXTENSIONS));
    if (extensions == NULL || extensions->is_cut)
        text_add(&list, extensions == NULL ? "missing" : "cut short");
    warn("the device may have other extensions, as the report's list is ", &list);

    list_absent_words(model, stand_in, CL_DEVICE_EXTENSIONS, &list);
    list_absent_words(model, stand_in, CL_DEVICE_OPENCL_C_FEATURES, &list);
    list_absent_words(model, stand_in, CL_DEVICE_IL_VERSION, &list);
    warn("left out, as Cleat cannot supply them:", &list);
    list_changed_numbers(model, stand_in, &list);
    warn("Cleat cannot match these:", &list);
    warn_of_memory(model);
    text_free(&list);
}

void profile_warn_of_gaps(const Candidate *model)
{
    char *driver = installation_path("libcleat.so");
    Probe probe = {.driver = driver, .child.time_limit_ms = TIME_LIMIT_MS};
    probes_run(&probe, 1);
    const Platform *platform = probe.report.platforms.items;
    if (probe.report.platforms.count > 0 && platform->devices.count > 0)
        compare(model, &(Candidate){.platform = platform, .device = platform->devices.items});
    else
        command_fail(&command_run, STATUS_FINE,
                     "warning: %s does not answer, so what it leaves out is not known", driver);
    probe_free(&probe);
    free(driver);
}
