/* The wording of reports. docs/checking.md shows both forms. */
#include "check/describe.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The kinds are part of the format of the log. "read" or "write" comes before an ending. */
static const struct {
    const char *kind;
    const char *title;
    const char *ending;
} faults[FAULT_COUNT] = {
    [FAULT_OUT_OF_BOUNDS] = {"out-of-bounds", "out-of-bounds ", ""},
    [FAULT_MISALIGNED] = {"misaligned", "misaligned ", ""},
    [FAULT_READ_ONLY] = {"read-only", "", " to read-only memory"},
    [FAULT_MAPPED] = {"mapped", "", " while mapped"},
    [FAULT_UNINITIALIZED] = {"uninitialized", "", " of uninitialized local memory"},
    [FAULT_RACE] = {"race", "data race", NULL},
    [FAULT_DIVERGENT_BARRIER] = {"divergent-barrier", "divergent barrier", NULL},
    [FAULT_DIVISION_BY_ZERO] = {"division-by-zero", "integer division by zero", NULL},
};

static const char *const space_names[CHECK_SPACE_COUNT] = {
    [CHECK_NOWHERE] = "",         [CHECK_IN_PRIVATE] = "private",
    [CHECK_IN_GLOBAL] = "global", [CHECK_IN_CONSTANT] = "constant",
    [CHECK_IN_LOCAL] = "local",   [CHECK_IN_IMAGE] = "image",
};

enum { NULL_PAGE_BYTES = 4096 };

static const CheckSite *site_of(const Report *report, const Deed *deed)
{
    return &check_sites(report->table)[deed->site];
}

static const char *action_of(const Report *report, const Deed *deed)
{
    return site_of(report, deed)->traits & CHECK_WRITES ? "write" : "read";
}

static bool is_access(const Report *report, const Deed *deed)
{
    return (site_of(report, deed)->traits & (CHECK_READS | CHECK_WRITES)) != 0;
}

/* The bytes of the character at `text`; 0 for a control character or one that is not UTF-8. */
static size_t character_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7F;
    size_t length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & 0x7FU >> length;
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[index] & 0x3FU);
    }
    static const uint32_t lowest[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    bool is_valid = text[0] >= 0xC0 && text[0] < 0xF8 && code >= lowest[length] &&
                    code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
    return is_valid ? length : 0;
}

/* Source may hold any bytes, which must upset neither a terminal nor a JSON reader. */
static void add_clean(Text *text, const char *string, bool for_json)
{
    while (*string != '\0') {
        size_t length = character_length((const unsigned char *)string);
        if (for_json && (*string == '"' || *string == '\\'))
            text_add_char(text, '\\');
        if (length > 0)
            text_add_bytes(text, string, length);
        else
            text_add_char(text, *string == '\t' ? ' ' : '?');
        string += length > 0 ? length : 1;
    }
}

static void add_string(const Report *report, Text *text, const char *before, uint32_t string)
{
    text_add(text, before);
    add_clean(text, check_string(report->table, string), false);
}

static void add_title(const Report *report, Text *text)
{
    const Finding *finding = report->finding;
    text_add(text, faults[finding->fault].title);
    if (finding->fault == FAULT_UNINITIALIZED)
        text_format(text, "read%s", faults[finding->fault].ending);
    else if (faults[finding->fault].ending != NULL)
        text_format(text, "%s%s", action_of(report, &finding->deed), faults[finding->fault].ending);
    else if (finding->fault == FAULT_RACE)
        text_add(text, finding->race_kind == RACE_BETWEEN_GROUPS ? " between work-groups"
                                                                 : " within a work-group");
}

static void add_key_of(const Report *report, const Deed *deed, Text *key)
{
    const CheckSite *site = site_of(report, deed);
    text_format(key, "\n%s\n%u\n%s", check_string(report->table, site->file), site->line,
                check_string(report->table, site->text));
    if (deed->subject != NULL)
        text_format(key, "\n%s", deed->subject->memory.name);
}

void describe_key(const Report *report, Text *key)
{
    const Finding *finding = report->finding;
    add_string(report, key, faults[finding->fault].kind, report->table->kernel);
    if (finding->fault != FAULT_RACE) {
        text_add(key, action_of(report, &finding->deed));
        add_key_of(report, &finding->deed, key);
        return;
    }
    Text sides[2] = {{0}, {0}};
    add_key_of(report, &finding->deed, &sides[0]);
    add_key_of(report, &finding->other, &sides[1]);
    bool swaps = strcmp(text_string(&sides[0]), text_string(&sides[1])) > 0;
    text_format(key, "%s%s", text_string(&sides[swaps]), text_string(&sides[!swaps]));
    text_free(&sides[0]);
    text_free(&sides[1]);
}

static void add_id(const Report *report, const Deed *deed, Text *text)
{
    for (unsigned axis = 0; axis < report->dimensions; axis++)
        text_format(text, "%s%" PRIu64, axis > 0 ? ", " : "", deed->id[axis]);
}

static const Memory *image_of(const Deed *deed)
{
    return deed->subject != NULL ? deed->subject->memory.image : NULL;
}

/* How many coordinates name a pixel. A layer is the last. */
static unsigned coordinate_count(const Memory *image)
{
    if (image == NULL || image->type == CL_MEM_OBJECT_IMAGE3D ||
        image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        return 3;
    return image->type == CL_MEM_OBJECT_IMAGE2D || image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2
                                                                                              : 1;
}

static void add_coordinates(const Deed *deed, Text *text)
{
    int32_t pixel[] = {(int32_t)deed->offset, (int32_t)(deed->offset >> 32), deed->third};
    for (unsigned axis = 0; axis < coordinate_count(image_of(deed)); axis++)
        text_format(text, "%s%" PRId32, axis > 0 ? ", " : "", pixel[axis]);
}

static void add_sides(const Memory *image, const char *separator, Text *text)
{
    for (unsigned axis = 0; axis < coordinate_count(image); axis++) {
        bool is_layer = axis == 1 && image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        text_format(text, "%s%zu", axis > 0 ? separator : "", image->image.sides[axis + is_layer]);
    }
}

/* Offsets and sizes count from where an argument points, which may be within an SVM block. */
static int64_t offset_of(const Deed *deed)
{
    return deed->offset - (int64_t)deed->subject->memory.lead;
}

static uint64_t size_of(const Subject *subject)
{
    return subject->memory.size - subject->memory.lead;
}

static void add_subject(const Subject *subject, Text *text)
{
    const Watched *memory = &subject->memory;
    text_format(text, " of %s%s %s", memory->name[0] == '\0' ? "a " : "",
                space_names[subject->space], subject->noun);
    if (memory->name[0] != '\0') {
        text_add(text, " '");
        add_clean(text, memory->name, false);
        text_add(text, "'");
    }
    if (memory->image != NULL) {
        text_add(text, ", which has ");
        add_sides(memory->image, " x ", text);
        text_add(text, " pixels");
    } else if (memory->size == 0 && subject->space != CHECK_IN_LOCAL) {
        text_add(text, ", which is a null pointer");
    } else {
        text_format(text, ", which has %" PRIu64 " bytes", size_of(subject));
    }
}

static void add_access(const Report *report, const Deed *deed, Text *text)
{
    uint32_t traits = site_of(report, deed)->traits;
    text_format(text, " %s%ss ", traits & CHECK_ATOMIC ? "atomically " : "",
                action_of(report, deed));
    if (traits & CHECK_IMAGE) {
        text_add(text, "pixel (");
        add_coordinates(deed, text);
        text_add(text, deed->subject != NULL ? ")" : ") of an image");
    } else {
        text_format(text, "%" PRIu64 " byte%s at ", deed->size, deed->size == 1 ? "" : "s");
        if (deed->subject != NULL)
            text_format(text, "offset %" PRId64, offset_of(deed));
        else if ((uint64_t)deed->offset < NULL_PAGE_BYTES)
            text_format(text, "offset %" PRId64 " of a null pointer", deed->offset);
        else
            text_format(text, "address 0x%" PRIx64, (uint64_t)deed->offset);
    }
    if (deed->subject != NULL)
        add_subject(deed->subject, text);
}

static void add_times(uint64_t count, Text *text)
{
    if (count == 1)
        text_add(text, "once");
    else
        text_format(text, "%" PRIu64 " times", count);
}

static void add_place(const Report *report, const Deed *deed, Text *text)
{
    const CheckSite *site = site_of(report, deed);
    if (site->line == 0) {
        text_add(text,
                 "  at an unknown place: the program was not built from source with checks on\n");
        return;
    }
    text_format(text, "  line %u", site->line);
    if (strcmp(check_string(report->table, site->file), "<source>") != 0)
        add_string(report, text, " of ", site->file);
    if (site->text != 0)
        add_string(report, text, ": ", site->text);
    if (site->function != 0)
        add_string(report, text, "\n    in ", site->function);
    if (site->caller != 0)
        add_string(report, text, ", called from ", site->caller);
    text_add(text, "\n");
}

static void add_deed(const Report *report, const Deed *deed, Text *text)
{
    text_add(text, "    work-item (");
    add_id(report, deed, text);
    text_add(text, ")");
    if (is_access(report, deed)) {
        add_access(report, deed, text);
    } else if (report->finding->fault == FAULT_DIVISION_BY_ZERO) {
        text_add(text, " divides by zero");
    } else if (deed->size == 0) {
        text_add(text, " never reaches it");
    } else {
        text_add(text, " reaches it ");
        add_times(deed->size, text);
    }
    text_add(text, "\n");
}

static void add_reason(const Report *report, Text *text)
{
    const Finding *finding = report->finding;
    const Subject *subject = finding->deed.subject;
    bool is_in_group = finding->fault == FAULT_RACE && finding->race_kind == RACE_IN_GROUP;
    if (finding->fault == FAULT_MISALIGNED)
        text_format(text, "  its type needs a multiple of %u bytes\n",
                    site_of(report, &finding->deed)->alignment);
    else if (finding->fault == FAULT_READ_ONLY && subject->space != CHECK_IN_CONSTANT)
        text_add(text, "  it was created with CL_MEM_READ_ONLY\n");
    else if (finding->fault == FAULT_MAPPED)
        text_format(text, "  the host had it mapped for %s when the kernel was enqueued\n",
                    subject->memory.map_state == MAPPED_FOR_WRITING ? "writing" : "reading");
    else if (finding->fault == FAULT_RACE && finding->race_kind == RACE_PAST_BARRIER)
        text_format(text, "  the barrier between them lacks CLK_%s_MEM_FENCE\n",
                    subject->space == CHECK_IN_LOCAL ? "LOCAL" : "GLOBAL");
    else if (is_in_group && (site_of(report, &finding->other)->traits & CHECK_ASYNC))
        text_add(text, "  the asynchronous copy has not been waited for\n");
    else if (is_in_group && (site_of(report, &finding->deed)->traits & CHECK_ASYNC))
        text_add(text,
                 "  no barrier lies before the asynchronous copy, which any work-item may make\n");
    else if (is_in_group)
        text_add(text, "  no barrier lies between them\n");
}

void describe_for_people(const Report *report, Text *text)
{
    const Finding *finding = report->finding;
    text_format(text, "cleat check: fault %zu: ", report->number);
    add_title(report, text);
    add_string(report, text, " in kernel ", report->table->kernel);
    text_add(text, ", ");
    add_times(finding->count, text);
    text_add(text, "\n");
    if (finding->fault == FAULT_RACE) {
        add_place(report, &finding->other, text);
        add_deed(report, &finding->other, text);
    }
    add_place(report, &finding->deed, text);
    add_deed(report, &finding->deed, text);
    if (finding->fault == FAULT_DIVERGENT_BARRIER)
        add_deed(report, &finding->other, text);
    add_reason(report, text);
}

/* An empty string is left out. */
static void add_member(Text *text, const char *name, const char *string)
{
    if (string[0] == '\0')
        return;
    text_format(text, ", \"%s\": \"", name);
    add_clean(text, string, true);
    text_add(text, "\"");
}

static void add_access_as_json(const Report *report, const Deed *deed, Text *text)
{
    const Subject *subject = deed->subject;
    add_member(text, "action", action_of(report, deed));
    if (subject != NULL) {
        add_member(text, "space", space_names[subject->space]);
        add_member(text, "object", subject->memory.name);
    }
    if (site_of(report, deed)->traits & CHECK_IMAGE) {
        text_add(text, ", \"pixel\": [");
        add_coordinates(deed, text);
        if (image_of(deed) != NULL) {
            text_add(text, "], \"image_size\": [");
            add_sides(image_of(deed), ", ", text);
        }
        text_add(text, "]");
        return;
    }
    text_format(text, ", \"size\": %" PRIu64, deed->size);
    if (subject != NULL)
        text_format(text, ", \"offset\": %" PRId64 ", \"object_size\": %" PRIu64, offset_of(deed),
                    size_of(subject));
    else
        text_format(text, ", \"address\": %" PRIu64, (uint64_t)deed->offset);
}

static void add_deed_as_json(const Report *report, const Deed *deed, Text *text)
{
    const CheckSite *site = site_of(report, deed);
    text_add(text, "{\"work_item\": [");
    add_id(report, deed, text);
    text_add(text, "]");
    if (site->line != 0)
        text_format(text, ", \"line\": %u", site->line);
    add_member(text, "file", check_string(report->table, site->file));
    add_member(text, "text", check_string(report->table, site->text));
    add_member(text, "function", check_string(report->table, site->function));
    add_member(text, "caller", check_string(report->table, site->caller));
    if (is_access(report, deed))
        add_access_as_json(report, deed, text);
    else if (site->traits & CHECK_BARRIER)
        text_format(text, ", \"passes\": %" PRIu64, deed->size);
    text_add(text, "}");
}

void describe_as_json(const Report *report, Text *text)
{
    const Finding *finding = report->finding;
    text_format(text, "{\"event\": \"fault\", \"process\": %ld, \"number\": %zu", (long)getpid(),
                report->number);
    add_member(text, "kind", faults[finding->fault].kind);
    add_member(text, "kernel", check_string(report->table, report->table->kernel));
    text_add(text, ", \"summary\": \"");
    add_title(report, text);
    text_format(text, "\", \"count\": %" PRIu64 ", \"sides\": [", finding->count);
    add_deed_as_json(report, &finding->deed, text);
    if (finding->fault == FAULT_RACE || finding->fault == FAULT_DIVERGENT_BARRIER) {
        text_add(text, ", ");
        add_deed_as_json(report, &finding->other, text);
    }
    text_add(text, "]}\n");
}
